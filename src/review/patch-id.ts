import type { Diff, FileChange } from "../domain/diff.ts";
import { digest } from "../text/digest.ts";

/** The same for two diffs that differ only in line numbers, as after a clean rebase. */
export function patchId({ files, truncated }: Diff): string {
  return digest([files.map(filePatchId), truncated]);
}

/** The same for two diffs that add and remove the same lines, whatever stands around them. */
export function codeId(diff: Diff): string {
  const files = diff.files.map((file) => {
    const lines = file.hunks.flatMap((hunk) => hunk.lines.filter(({ kind }) => kind !== "context"));
    return { ...file, hunks: [{ oldStart: 0, newStart: 0, heading: "", lines }] };
  });
  return patchId({ ...diff, files });
}

export function filePatchId(file: FileChange): string {
  const hunks = file.hunks.map(({ heading, lines }) => [
    heading,
    lines.map(({ kind, text }) => [kind, text]),
  ]);
  // With no lines to go by, only the blob tells one content from another.
  const blob = file.kind === "binary" || file.withheld ? file.newBlob : undefined;
  return digest([file.path, file.oldPath, file.status, file.kind, file.oldMode, file.newMode, blob, hunks]);
}
