import { type FileChange, pathsOf } from "../../../domain/diff.ts";
import { isLockfile, isMedia } from "../../../domain/file-kinds.ts";

export type Treatment = { as: "read" } | { as: "left-out" | "unread" | "read-before"; reason: string };

/** Whether the model reads a file, need not, or should and cannot. `generated` says why it counts as that. */
export function treatmentOf(
  file: FileChange,
  isIgnored: (path: string) => boolean,
  generated?: string,
): Treatment {
  // Both names count, or renaming a source file to an ignored name would hide its removal.
  const reasons = pathsOf(file).map((path) => reasonToLeaveOut(path, file, isIgnored));
  const [reason] = reasons;
  if (reason && reasons.every(Boolean)) return { as: "left-out", reason };
  if (generated) return { as: "left-out", reason: generated };
  if (file.withheld !== undefined) return { as: "unread", reason: file.withheld };
  if (file.kind === "binary" && hasNewContent(file)) return { as: "unread", reason: "binary file" };
  return { as: "read" };
}

function reasonToLeaveOut(path: string, { kind }: FileChange, isIgnored: (path: string) => boolean) {
  if (isIgnored(path)) return "matches review.ignore";
  if (isLockfile(path) && (kind === "text" || kind === "binary")) return "lock file";
  return isMedia(path) && kind === "binary" ? "image, font or other media" : undefined;
}

function hasNewContent({ status, oldBlob, newBlob }: FileChange): boolean {
  return status !== "deleted" && (newBlob === undefined || newBlob !== oldBlob);
}
