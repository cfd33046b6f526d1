import type { Diff, FileChange } from "../../domain/diff.ts";
import type { Tree } from "../port.ts";
import { changedFiles, SNIFFED_BYTES } from "./diff.ts";
import type { Git } from "./git.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { readWorkingFile } from "./working-files.ts";

/** From a commit to the working tree, with the files that are neither tracked nor ignored. */
export function workingDiff(git: Git, before: Tree): Promise<Diff> {
  return withScratchIndex(git, async (scratch) => {
    const nested = await addUntracked(scratch);
    const files = await changedFiles(scratch, {
      command: ["diff-index", before.commit],
      readBefore: before.read,
      readAfter: (path) => readWorkingFile(git.folder, path, SNIFFED_BYTES),
    });
    return { files: [...files, ...nested] };
  });
}

/** Gives back the repositories within this one, which git refuses to add until they have a commit. */
async function addUntracked(scratch: Git): Promise<FileChange[]> {
  const untracked = await scratch.records(["ls-files", "-z", "--others", "--exclude-standard"]);
  const nested = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  if (untracked.length > nested.length) {
    const excluded = nested.map((path) => `:(exclude,literal)${path}`);
    await scratch.bytes(["add", "--intent-to-add", "--sparse", "--", ".", ...excluded]);
  }
  return nested.map((path) => ({ path, status: "added", kind: "submodule", newMode: "160000", hunks: [] }));
}
