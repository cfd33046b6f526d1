import type { GitHubRepository } from "./github/stage.ts";
import { approval, objection, outOfScope } from "./scripted-model.ts";

export const SCOPE = { "SCOPE.md": "Widgets, and nothing else.\n" };

/** The scripted model judges by a word in the code. */
export const byTheCode = ({ prompt }: { prompt: string }) => {
  if (prompt.includes("DEFECT")) return objection({ path: /src\/part\d+\.ts/.exec(prompt)?.[0] });
  return prompt.includes("UNWANTED") ? outOfScope() : approval();
};

type Seed = {
  title: string;
  times: number;
  code?: string;
  folder?: string;
  /** By a contributor of its own, so that how it ends touches nobody else's trust. */
  isByGuest?: true;
  by?: string;
  draft?: true;
  ci?: "failure" | "gone";
  /** When a maintainer requests changes: before the last push, or after it. */
  objection?: "early" | "late";
  end?: "close" | "withdraw" | "revert-by-commit" | "revert-by-pull";
};

/** Each says its own row of the known table. With the one that reverts another, there are 50. */
const SEEDS: Seed[] = [
  { title: "Fix a rounding error", times: 20 },
  { title: "Fix the sort order", times: 3, ci: "gone" },
  { title: "Fix the retry delay", times: 2, isByGuest: true, end: "revert-by-commit" },
  { title: "Fix the cache key", times: 1, isByGuest: true, end: "revert-by-pull" },
  { title: "Fix the default width", times: 3, isByGuest: true, objection: "late", end: "close" },
  { title: "Fix the page size", times: 1, end: "withdraw" },
  { title: "Fix empty lists", times: 4, isByGuest: true, code: "DEFECT", end: "close" },
  { title: "Fix long names", times: 2, code: "DEFECT" },
  { title: "Fix the time zone", times: 3, ci: "failure" },
  { title: "Fix a label", times: 3, by: "stranger" },
  { title: "Fix the deploy step", times: 2, folder: ".ci" },
  { title: "Fix the parser", times: 1, draft: true, end: "withdraw" },
  { title: "Fix the margin", times: 1, isByGuest: true, objection: "early", end: "close" },
  { title: "Fix the mail client", times: 2, isByGuest: true, code: "UNWANTED", end: "close" },
  { title: "Fix the themes", times: 1, code: "UNWANTED" },
];

const ALL = SEEDS.flatMap((seed) => Array.from({ length: seed.times }, () => seed));
/** It shares no factor with the count, so that the kinds are mixed and each comes up. */
const STRIDE = 19;

export const GUESTS = `admission:\n  allow: [${ALL.map((_, index) => `guest${index}`).join(", ")}]\n`;

/** Gives the numbers of the pull requests, by title. */
export async function seedFifty(repository: GitHubRepository): Promise<Record<string, string[]>> {
  const numbers: Record<string, string[]> = {};
  for (const index of ALL.keys()) {
    const seed = ALL[(index * STRIDE) % ALL.length];
    const { title, draft, code = "fine", folder = "src", ci = "success", end } = seed;
    const by = seed.isByGuest ? `guest${index}` : (seed.by ?? "writer");
    const path = `${folder}/part${index}.ts`;
    const files = { [path]: `export const state = "${code}";\n`, [`test/${index}.test.ts`]: "check();\n" };
    const pull = await repository.openPull({ title, by, draft, files });
    numbers[title] = [...(numbers[title] ?? []), String(pull.number)];
    if (seed.objection) await pull.review("request-changes");
    if (seed.objection === "early") {
      await pull.comment("Thanks.", by);
      await pull.push({ [path]: 'export const state = "again";\n' });
    }
    if (ci !== "gone") await pull.setCheck("ci", ci);
    if (end === "close" || end === "withdraw") {
      await pull.close(end === "close" ? "maintainer" : "writer");
      continue;
    }
    const landed = await pull.merge();
    if (end === "revert-by-commit")
      await repository.commit(
        "develop",
        { [path]: null },
        `Revert "${title}"\n\nThis reverts commit ${landed}.`,
      );
    if (end === "revert-by-pull") {
      const body = `Reverts ${repository.slug}#${pull.number}`;
      const revert = await repository.openPull({ title: `Revert "${title}"`, body, files: { [path]: null } });
      await revert.setCheck("ci", "success");
      await revert.merge();
    }
  }
  return numbers;
}
