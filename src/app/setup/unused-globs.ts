import type { SetupProblem } from "../../adapters/forge/inspection.ts";
import type { Sources } from "../../domain/sources.ts";
import { allowsBranch, exceptsBranch, isProductionBranch } from "../../policy/branches.ts";
import { DEFAULT_SCOPE } from "../../policy/rule-settings.ts";
import { DEFAULT_POLICY, type Policy } from "../../policy/schema.ts";
import { BUILT_IN_SENSITIVE_PATHS } from "../../policy/sensitive-paths.ts";
import { decodeText } from "../../text/decode.ts";
import { withNamesEscaped, withoutOuterSlashes } from "../../text/glob-spellings.ts";
import { globMatcher, isException, wideMatcher } from "../../text/globs.ts";

type List = { key: string; globs: string[]; matcherOf: typeof wideMatcher; builtIn?: string[] };

const CORRECT = "Correct it, or remove it. Globs start from the repository's root.";

/** The files, and the submodules, which a change can touch as well. */
export async function pathsIn(sources: Sources): Promise<string[]> {
  const settings = decodeText((await sources.read(".gitmodules")) ?? new Uint8Array());
  const submodules = settings.split("\n").flatMap((line) => /^path *= *(.+)/.exec(line.trim())?.[1] ?? []);
  return [...(await sources.paths()), ...submodules];
}

/** The globs that someone wrote and that do nothing for any of the repository's files. */
export function unusedGlobs(policy: Policy, paths: string[]): SetupProblem[] {
  return writtenLists(policy).flatMap((list) =>
    list.globs.flatMap((glob) => (isException(glob) ? unusedException : unusedGlob)(glob, list, paths)),
  );
}

function writtenLists({ review, merge, rules, labels, fix }: Policy): List[] {
  const protecting = (key: string, globs: string[], usual?: string[]): List[] =>
    String(globs) === String(usual) ? [] : [{ key, globs, matcherOf: wideMatcher }];
  const exempting = (key: string, globs: string[]): List => ({ key, globs, matcherOf: globMatcher });
  return [
    {
      key: "merge.sensitivePaths",
      globs: merge.sensitivePaths,
      matcherOf: wideMatcher,
      builtIn: BUILT_IN_SENSITIVE_PATHS,
    },
    ...merge.rules.flatMap(({ when, unless }, index) =>
      (["anyPath", "onlyPaths"] as const).flatMap((key) => [
        ...protecting(`merge.rules.${index}.when.${key}`, when?.[key] ?? []),
        exempting(`merge.rules.${index}.unless.${key}`, unless?.[key] ?? []),
      ]),
    ),
    exempting("review.ignore", review.ignore),
    exempting("review.generated", review.generated),
    ...protecting("review.sensitivePaths", review.sensitivePaths),
    ...Object.keys(review.instructions).flatMap((glob) => protecting("review.instructions", [glob])),
    ...Object.entries(review.specialists).flatMap(([name, { paths }]) =>
      protecting(`review.specialists.${name}.paths`, paths),
    ),
    ...Object.entries(rules).flatMap(([id, { paths, ignore }]) => [
      ...protecting(`rules.${id}.paths`, paths, DEFAULT_SCOPE.paths),
      exempting(`rules.${id}.ignore`, ignore),
    ]),
    ...Object.entries(labels.paths).flatMap(([name, globs]) =>
      protecting(`labels.paths.${name}`, globs, DEFAULT_POLICY.labels.paths[name]),
    ),
    ...protecting("fix.protectedPaths", fix.protectedPaths),
  ];
}

function unusedGlob(glob: string, { key, matcherOf }: List, paths: string[]): SetupProblem[] {
  const matchesAny = (one: string) => paths.some(matcherOf([one]));
  if (matchesAny(glob)) return [];
  const meant = respellings(glob).find(matchesAny);
  return [{ problem: `\`${key}\`: \`${glob}\` matches no file.`, cure: suggest(meant) }];
}

function unusedException(exception: string, list: List, paths: string[]): SetupProblem[] {
  const others = [...(list.builtIn ?? []), ...list.globs.filter((glob) => !isException(glob))];
  const takesAway = (one: string) => {
    const isLeft = list.matcherOf(others.length > 0 ? ["**", one] : [one]);
    return paths.filter((path) => !isLeft(path)).some(list.matcherOf(others.length > 0 ? others : ["**"]));
  };
  if (takesAway(exception)) return [];
  const meant = respellings(exception.slice(1))
    .map((glob) => `!${glob}`)
    .find(takesAway);
  return [{ problem: `\`${list.key}\`: \`${exception}\` takes no file away.`, cure: suggest(meant) }];
}

/** What its writer may have meant, the likeliest first. */
function respellings(glob: string): string[] {
  const name = withNamesEscaped(withoutOuterSlashes(glob));
  return [name, `${name}/**`, `**/${name}`, `**/${name}/**`];
}

const suggest = (meant: string | undefined) => (meant ? `Did you mean \`${meant}\`?` : CORRECT);

const CORRECT_BRANCH = "Correct it, unless the branch is yet to come.";

/** The same for the globs of branches. */
export function unusedBranchGlobs(policy: Policy, branches: string[]): SetupProblem[] {
  const targets = policy.merge.rules.flatMap((rule, index) =>
    (["when", "unless"] as const).flatMap((side) =>
      (rule[side]?.target ?? [])
        .filter(
          (glob) =>
            !branches.some(
              (side === "when" ? wideMatcher : globMatcher)([isException(glob) ? glob.slice(1) : glob]),
            ),
        )
        .map((glob) => ({
          problem: `\`merge.rules.${index}.${side}.target\`: \`${glob}\` matches no branch.`,
          cure: CORRECT_BRANCH,
        })),
    ),
  );
  return [...unusedMergeBranches(policy, branches), ...targets];
}

function unusedMergeBranches({ merge }: Policy, branches: string[]): SetupProblem[] {
  if (String(merge.branches) === String(DEFAULT_POLICY.merge.branches)) return [];
  return merge.branches.flatMap((glob) => {
    const alone = { merge: { ...merge, branches: [glob] } };
    const reaches = (branch: string) =>
      isException(glob) ? exceptsBranch([glob], branch) : allowsBranch(alone, branch);
    if (branches.some(reaches)) return [];
    const withheld = !isException(glob) && branches.filter(isProductionBranch).find(globMatcher([glob]));
    const cure = withheld ? `${withheld} counts only when named in full.` : CORRECT_BRANCH;
    return [{ problem: `\`merge.branches\`: \`${glob}\` matches no branch.`, cure }];
  });
}
