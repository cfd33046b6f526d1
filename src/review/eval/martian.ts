import { z } from "zod";
import { refuserFor } from "../../domain/errors.ts";
import { FIRST_FAULT } from "../../text/first-fault.ts";
import { parseJson } from "../../text/json.ts";
import type { Expected } from "./score.ts";

export const MARTIAN = {
  name: "Martian Code Review Bench",
  url: "https://github.com/withmartian/code-review-benchmark",
};

export type Profile = "strict" | "core" | "all";

const STRICT = ["bug", "security", "concurrency", "data", "api"];
const CATEGORIES = { strict: STRICT, core: [...STRICT, "perf", "test_gap", "doc_defect"] };

const GoldenPull = z.object({
  url: z.url({ protocol: /^https?$/ }),
  comments: z.array(z.object({ comment: z.string().min(1), category: z.string().trim().nullish() })),
});
export type GoldenPull = z.infer<typeof GoldenPull>;

/** Reads one file of the benchmark's `golden_comments` folder. */
export function parseGolden(text: string, place: string): GoldenPull[] {
  const refuse = refuserFor(place, `Name the folder offline/golden_comments in a copy of ${MARTIAN.url}.`);
  const parsed = z.array(GoldenPull).safeParse(parseJson(text, refuse), FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const { path = [], message = "not a list of pull requests" } = parsed.error.issues[0] ?? {};
  return refuse(`${path.join(".") || "the file"}: ${message}`);
}

/** The older key has no categories, so each of its comments counts in every profile. */
export function expectedIn({ comments }: GoldenPull, profile: Profile): Expected[] {
  return comments.map(({ comment, category }) => ({
    text: comment,
    counts: profile === "all" || !category || CATEGORIES[profile].includes(category.toLowerCase()),
  }));
}

/** The key has grown over time, and figures from different keys cannot be compared. */
export function keyOf(pulls: GoldenPull[], profile: Profile) {
  const expected = pulls.flatMap((pull) => expectedIn(pull, profile));
  return {
    keySize: expected.length,
    inProfile: expected.filter(({ counts }) => counts).length,
    hasCategories: pulls.some(({ comments }) => comments.some(({ category }) => category)),
  };
}
