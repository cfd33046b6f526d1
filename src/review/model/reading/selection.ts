import { posix } from "node:path";
import type { Change } from "../../../domain/change.ts";
import { addedLines, type DiffLine, type FileChange, pathsOf } from "../../../domain/diff.ts";
import { baseName, isLockfile, isManifest, isMedia } from "../../../domain/file-kinds.ts";
import type { Policy } from "../../../policy/schema.ts";
import { globMatcher } from "../../../text/globs.ts";
import { faultInMedia } from "./media.ts";

export type Treatment = { as: "read" } | { as: "left-out" | "unread" | "read-before"; reason: string };

/** `file` has the lines that are to be read, which may be more than the diff shows. */
type Selected = { file: FileChange; treatment: Treatment };

const READ: Treatment = { as: "read" };
const unread = (reason: string): Treatment => ({ as: "unread", reason });

const SUBMODULE_COMMIT = /^Subproject commit [\da-f]{7,64}(-dirty)?$/;
const LFS_OBJECT = /^oid sha256:[\da-f]{64}$/;
const LFS_POINTER_LINES = 10;

/** Whether the model reads each file, need not, or should and cannot. */
export async function select(change: Change, settings: Policy["review"]): Promise<Selected[]> {
  const [isIgnored, isGenerated] = [globMatcher(settings.ignore), globMatcher(settings.generated)];
  const isNamed = (path: string) => isIgnored(path) || isGenerated(path);
  const losesItsLock = lockLossIn(change.diff.files);

  async function selected(file: FileChange): Promise<Selected> {
    // Both names count, or renaming a source file to an ignored name would hide its removal.
    if (pathsOf(file).every(isNamed)) {
      const reason = `matches review.${isIgnored(file.path) ? "ignore" : "generated"}`;
      return { file, treatment: { as: "left-out", reason } };
    }
    if (losesItsLock(file))
      return { file, treatment: unread("without this lock file, any version may be installed") };
    const whole = bringsUnreadContent(file, isNamed) ? await asNew(file, change) : file;
    return { file: whole, treatment: await treatmentOf(whole, change) };
  }

  const files: Selected[] = [];
  for (const file of change.diff.files) files.push(await selected(file));
  return files;
}

async function treatmentOf(file: FileChange, { readAfter }: Change): Promise<Treatment> {
  if (file.withheld !== undefined) return unread(file.withheld);
  if (!hasNewContent(file)) return READ;
  if (isSubmodule(file)) return unread("a submodule, whose code is in another repository");
  if (isLfsPointer(file)) return unread("its content is in Git LFS");
  if (file.kind === "symlink" && file.hunks.length === 0)
    return unread("the diff leaves out the link's target");
  if (file.kind !== "binary") return READ;
  if (!isMedia(file.path)) return unread("binary file");
  const bytes = (await readAfter(file.path)) ?? file.bytes;
  if (!bytes) return unread("its bytes are not to be had; a saved diff needs `git diff --binary`");
  const fault = faultInMedia(file.path, bytes);
  return fault ? unread(fault) : { as: "left-out", reason: "image, font or other media" };
}

function hasNewContent({ status, kind, hunks, oldBlob, newBlob }: FileChange): boolean {
  const isOnlyMoved = status === "renamed" && kind !== "binary" && hunks.length === 0;
  return status !== "deleted" && !isOnlyMoved && (newBlob === undefined || newBlob !== oldBlob);
}

/** A diff with no modes tells a submodule only by its line. */
function isSubmodule(file: FileChange): boolean {
  const [first] = addedLines(file);
  return file.kind === "submodule" || (first?.newLine === 1 && SUBMODULE_COMMIT.test(first.text));
}

function isLfsPointer(file: FileChange): boolean {
  const start = file.hunks[0]?.lines.find((line) => line.kind !== "removed" && line.newLine === 1);
  if (start && !start.text.startsWith("version https://")) return false;
  return addedLines(file).some(({ text, newLine }) => newLine <= LFS_POINTER_LINES && LFS_OBJECT.test(text));
}

/** Whether a lock file goes away while the manifest beside it stays. */
function lockLossIn(files: FileChange[]): (file: FileChange) => boolean {
  const formerPath = ({ status, path, oldPath }: FileChange) =>
    status === "deleted" ? path : status === "renamed" ? oldPath : undefined;
  const gone = files.flatMap((file) => formerPath(file) ?? []);
  const emptied = new Set(gone.filter(isManifest).map((path) => posix.dirname(path)));
  return (file) => {
    const path = formerPath(file);
    return path !== undefined && isLockfile(path) && !emptied.has(posix.dirname(path));
  };
}

/**
 * A diff shows only the edits of a moved or copied file. That is enough only if the rest was read before, as
 * the same kind of file.
 */
function bringsUnreadContent({ path, oldPath }: FileChange, isNamed: (path: string) => boolean): boolean {
  if (oldPath === undefined) return false;
  if (isNamed(oldPath) && !isNamed(path)) return true;
  if (isLockfile(path)) return baseName(oldPath) !== baseName(path);
  return isMedia(oldPath) && posix.extname(oldPath) !== posix.extname(path);
}

/** The file with all of its content as added lines. */
async function asNew({ oldBlob: _, ...file }: FileChange, { readAfter }: Change): Promise<FileChange> {
  const bytes = await readAfter(file.path);
  if (!bytes)
    return { ...file, withheld: "it was not read under its old name, and the diff leaves out its lines" };
  if (bytes.includes(0)) return { ...file, kind: "binary", hunks: [] };
  const texts = Buffer.from(bytes)
    .toString()
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  const lines = texts.map((text, index): DiffLine => ({ kind: "added", text, newLine: index + 1 }));
  return { ...file, hunks: [{ oldStart: 0, newStart: 1, heading: "", lines }] };
}
