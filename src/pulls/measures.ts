import type { Change } from "../domain/change.ts";
import { changedLineCount, pathsOf } from "../domain/diff.ts";
import { isLockfile } from "../domain/file-kinds.ts";
import type { Setup } from "../engine/setup.ts";
import { sensitivePathMatcher } from "../policy/sensitive-paths.ts";
import { generatedFiles } from "../review/context/generated.ts";
import { realLines } from "../trust/measure.ts";
import { ownedPaths } from "./gate/code-owners.ts";
import type { Measures } from "./record.ts";
import { matchChange } from "./rules/change-match.ts";

/** Enough paths to say what is meant. */
const EXAMPLES = 3;

/** What the gate's limits and the trust ledger need to know of a change. */
export async function measure(change: Change, { policy, guidance, codeOwners }: Setup): Promise<Measures> {
  const { files } = change.diff;
  // A submodule or a link stands for a whole folder, which a rule names with its slash.
  const folders = files.filter(({ kind }) => kind === "submodule" || kind === "symlink").flatMap(pathsOf);
  const paths = [...new Set([...files.flatMap(pathsOf), ...folders.map((folder) => `${folder}/`)])];
  const counted = files.filter(({ path }) => !isLockfile(path));
  const owned = codeOwners ? ownedPaths(codeOwners.text, codeOwners.dialect, paths) : [];
  return {
    lines: changedLineCount(counted),
    files: files.length,
    sensitivePaths: paths.filter(sensitivePathMatcher(policy.merge, guidance)).slice(0, EXAMPLES),
    owned: owned.map((group) => ({ ...group, paths: group.paths.slice(0, EXAMPLES) })),
    ...(policy.merge.rules.length > 0 && { rules: matchChange(policy.merge.rules, change.diff) }),
    realLines: realLines(change.diff, await generatedFiles(change, guidance, policy)),
  };
}
