import type { Diff, FileChange } from "../../../domain/diff.ts";
import type { Tree } from "../port.ts";
import { SNIFFED_BYTES } from "../sources/limits.ts";
import { changedFiles } from "./diff.ts";
import type { Git } from "./git.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { isPlainlyShareable, untrackedPaths } from "./untracked.ts";
import { readWorkingFile } from "./working-files.ts";

/** `shareable` is `whole` without the untracked files in `keptBack`. */
type WorkingDiff = { whole: Diff; shareable: Diff; keptBack: string[] };

/** From a commit to the working tree, with the files that are neither tracked nor ignored. */
export function workingDiff(git: Git, before: Tree): Promise<WorkingDiff> {
  return withScratchIndex(git, async (scratch) => {
    const compare = () =>
      changedFiles(scratch, {
        command: ["diff-index", before.commit],
        readBefore: before.read,
        readAfter: (path) => readWorkingFile(git.folder, path, SNIFFED_BYTES),
      });
    const untracked = await untrackedPaths(scratch);
    const nested = await addUntracked(scratch, untracked);
    const files = await compare();
    const whole = { files: [...files, ...nested] };
    const keptBack = untracked.filter((path) => !isPlainlyShareable(path));
    if (keptBack.length === 0) return { whole, shareable: whole, keptBack };
    // Compared afresh: git may have taken one of them for a deleted file's new name.
    await scratch.bytes(["update-index", "--force-remove", "-z", "--stdin"], { stdin: keptBack.join("\0") });
    // A name that is not UTF-8 does not survive the way back to git, and is still there.
    const names = new Set(keptBack);
    const rest = (await compare()).filter(({ path, status }) => status === "deleted" || !names.has(path));
    return { whole, shareable: { files: rest }, keptBack };
  });
}

/** Gives back the repositories within this one, which git refuses to add until they have a commit. */
async function addUntracked(scratch: Git, untracked: string[]): Promise<FileChange[]> {
  const nested = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  if (untracked.length > nested.length) {
    const excluded = nested.map((path) => `:(exclude,literal)${path}`);
    await scratch.bytes(["add", "--intent-to-add", "--sparse", "--", ".", ...excluded]);
  }
  return nested.map((path) => ({ path, status: "added", kind: "submodule", newMode: "160000", hunks: [] }));
}
