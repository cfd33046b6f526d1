// What a rule's `when` and `unless` make of a change's paths and size. It is worked out once, with the inspection.
import { changedLineCount, type Diff, pathsOf } from "../../domain/diff.ts";
import { isLockfile } from "../../domain/file-kinds.ts";
import type { Matcher, MergeRule } from "../../policy/merge-rule-settings.ts";
import { globMatcher, wideMatcher } from "../../text/globs.ts";

/** Null: what it goes by could not be read. */
type Match = boolean | null;

export type ChangeMatch = { name: string; when: Match; unless: Match };

const KEYS = ["anyPath", "onlyPaths", "minLines", "maxLines", "minFiles", "maxFiles"] as const;

export const readsChange = (matcher: Matcher) => KEYS.some((key) => matcher[key] !== undefined);

const allMatch = (matches: Match[]): Match =>
  !matches.includes(false) && (matches.includes(null) ? null : true);

export function matchChange(rules: MergeRule[], diff: Diff): ChangeMatch[] {
  // A submodule or a link stands for a whole folder, which a glob names with its slash.
  const spellings = diff.files.flatMap((file) =>
    pathsOf(file).map((path) =>
      file.kind === "submodule" || file.kind === "symlink" ? [path, `${path}/`] : [path],
    ),
  );
  const paths = diff.files.flatMap(pathsOf);
  const isCut = diff.truncated !== undefined;
  const size = sizeMatcher(diff);

  const applies = ({ anyPath, onlyPaths }: Matcher): Match[] => {
    const hits = (globs: string[]) => {
      const matches = wideMatcher(globs);
      return spellings.map((ways) => ways.some(matches));
    };
    return [
      !anyPath || hits(anyPath).includes(true) || (isCut ? null : false),
      !onlyPaths || (isCut ? null : !hits(onlyPaths).includes(false)),
    ];
  };
  const exempts = ({ anyPath, onlyPaths }: Matcher): Match[] => [
    !anyPath || (isCut ? null : paths.some(globMatcher(anyPath))),
    !onlyPaths || (isCut ? null : paths.length > 0 && paths.every(globMatcher(onlyPaths))),
  ];
  return rules.map(({ name, when = {}, unless = {} }) => ({
    name,
    when: allMatch([...applies(when), ...size(when)]),
    unless: allMatch([...exempts(unless), ...size(unless)]),
  }));
}

function sizeMatcher({ files, truncated }: Diff): (matcher: Matcher) => Match[] {
  const counted = files.filter(({ path }) => !isLockfile(path));
  const lines = changedLineCount(counted);
  const hasAllFiles = truncated === undefined;
  const hasAllLines = hasAllFiles && counted.every(({ withheld }) => withheld === undefined);
  // What was seen of a change that was not read whole is only a lower bound.
  const within = (seen: number, isWhole: boolean, least = 0, most = Infinity): Match => {
    if (seen > most) return false;
    if (isWhole) return seen >= least;
    return seen >= least && most === Infinity ? true : null;
  };
  return ({ minLines, maxLines, minFiles, maxFiles }) => [
    within(lines, hasAllLines, minLines, maxLines),
    within(files.length, hasAllFiles, minFiles, maxFiles),
  ];
}
