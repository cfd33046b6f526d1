import type { Diff, FileChange } from "../domain/diff.ts";
import { digest } from "../domain/digest.ts";

/** The same for two diffs that differ only in line numbers, as after a clean rebase. */
export function patchId({ files, truncated }: Diff): string {
  return digest([files.map(fileId), truncated]);
}

function fileId(file: FileChange): string {
  const hunks = file.hunks.map(({ heading, lines }) => [
    heading,
    lines.map(({ kind, text }) => [kind, text]),
  ]);
  // With no lines to go by, only the blob tells one content from another.
  const blob = file.kind === "binary" || file.withheld ? file.newBlob : undefined;
  return digest([file.path, file.oldPath, file.status, file.kind, file.oldMode, file.newMode, blob, hunks]);
}
