import type { Policy } from "../../policy/schema.ts";
import type { Label } from "../../review/eval/labels.ts";
import type { keyOf, Profile } from "../../review/eval/martian.ts";
import type { Expected } from "../../review/eval/score.ts";
import type { ConfigOption } from "../config.ts";
import type { Host } from "../host.ts";
import type { ReviewRequest } from "../review/review.ts";
import { loadCases, selected } from "./files.ts";

export type EvalOptions = ConfigOption & {
  only?: string;
  limit?: number;
  model?: string[];
  martian?: string;
  judge?: string;
  profile?: Profile;
};

export type Subject = Pick<ReviewRequest, "change" | "guidance" | "sources">;

/** What a review should find: a file's labels, or a benchmark's comments. */
export type Key = { labels: Label[] } | { expected: Expected[] };

export type Case = {
  name: string;
  isClean: boolean;
  open(policy: Policy): Promise<{ subject: Subject; key: Key } | { skipped: string }>;
};

export type Suite = {
  labelledBy?: string[];
  benchmark?: ReturnType<typeof keyOf> & { name: string; url: string; profile: Profile };
  cases: Case[];
};

export async function labelledSuite(host: Host, path: string | undefined, only?: string): Promise<Suite> {
  const cases = selected(await loadCases(host, path), only);
  return {
    labelledBy: [...new Set(cases.flatMap(({ labelledBy }) => labelledBy ?? []))],
    cases: cases.map(({ name, isClean, open }) => ({
      name,
      isClean,
      async open(policy) {
        const { labels, ...subject } = await open(policy);
        return { subject, key: { labels } };
      },
    })),
  };
}
