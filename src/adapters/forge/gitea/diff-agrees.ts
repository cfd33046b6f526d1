import type { Diff, FileChange } from "../../../domain/diff.ts";
import type { Difference } from "../sources/folders.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";

/**
 * Whether a diff shows exactly these differences between two trees. Git lengthens a short blob id until
 * no other object of the repository shares it, so a matching prefix is a matching blob.
 */
export function diffAgrees(diff: Diff, differences: Map<string, Difference>): boolean {
  const shownBefore = new Set(diff.files.filter(replacesOld).map(sourceOf));
  const shownAfter = new Set(diff.files.filter((file) => file.status !== "deleted").map((file) => file.path));
  const allShown = [...differences].every(
    ([path, { before, after }]) => (!before || shownBefore.has(path)) && (!after || shownAfter.has(path)),
  );
  return allShown && diff.files.every((file) => fileAgrees(file, differences));
}

const sourceOf = (file: FileChange) => file.oldPath ?? file.path;
const replacesOld = (file: FileChange) => file.status !== "added" && file.status !== "copied";

function fileAgrees(file: FileChange, differences: Map<string, Difference>): boolean {
  const before = differences.get(sourceOf(file))?.before;
  const after = differences.get(file.path)?.after;
  const oldAgrees = sideAgrees(before, file.oldBlob, file.oldMode);
  const newAgrees = sideAgrees(after, file.newBlob, file.newMode);
  if (file.status === "added") return newAgrees && file.newBlob !== undefined;
  if (file.status === "deleted") return oldAgrees;
  // Git leaves out the ids, or the modes, of a file that keeps them.
  const keepsBlob = file.newBlob !== undefined || before?.sha === after?.sha;
  const keepsMode = file.newMode !== undefined || before?.mode === after?.mode;
  return oldAgrees && newAgrees && keepsBlob && keepsMode;
}

function sideAgrees(entry: TreeEntry | undefined, blob = "", mode = entry?.mode): boolean {
  return entry !== undefined && entry.mode === mode && entry.sha.startsWith(blob);
}
