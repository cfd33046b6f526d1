import { structuredPatch } from "diff";
import type { Change } from "../domain/change.ts";
import type { DiffLine, FileChange, Hunk } from "../domain/diff.ts";
import { isMedia } from "../domain/file-kinds.ts";
import { decodeText } from "../text/decode.ts";

const LARGEST_FILE = 8 * 2 ** 20;
/** Finding the shortest diff takes quadratic time. */
const MOST_EDITS = 2_000;
const NOT_TEXT = /[^\P{Cc}\t\n\f\r]|\uFFFD/u;
/** Code in single bytes would run in a program that knows no UTF-16, and show here as noise. */
const SINGLE_BYTE_TEXT = /[\t -~]{8}/;

/** Git calls a UTF-16 file binary. One with a byte order mark gets its lines here. Any other stays unread. */
export async function withUtf16Text(change: Change): Promise<Change> {
  const files: FileChange[] = [];
  for (const file of change.diff.files) files.push((await asText(file, change)) ?? file);
  return { ...change, diff: { ...change.diff, files } };
}

async function asText(file: FileChange, change: Change): Promise<FileChange | undefined> {
  if (file.kind !== "binary" || file.status === "deleted" || isMedia(file.path)) return undefined;
  const after = utf16Of(await change.readAfter(file.path));
  if (after === undefined) return undefined;
  const isNew = file.status === "added" || file.status === "copied";
  const before = isNew ? undefined : utf16Of(await change.readBefore(file.oldPath ?? file.path));
  return { ...file, kind: "text", hunks: hunksBetween(before ?? "", after) };
}

function utf16Of(bytes: Uint8Array | undefined): string | undefined {
  if (!bytes?.includes(0) || bytes.length > LARGEST_FILE) return undefined;
  if (SINGLE_BYTE_TEXT.test(Buffer.from(bytes).toString("latin1"))) return undefined;
  const text = decodeText(bytes);
  return NOT_TEXT.test(text) ? undefined : text.replaceAll("\r\n", "\n");
}

function hunksBetween(before: string, after: string): Hunk[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS });
  if (patch) return patch.hunks.map(({ oldStart, newStart, lines }) => hunkOf(oldStart, newStart, lines));
  const marked = (sign: string, text: string) =>
    (text === "" ? [] : text.replace(/\n$/, "").split("\n")).map((line) => sign + line);
  return [hunkOf(1, 1, marked("-", before).concat(marked("+", after)))];
}

function hunkOf(oldStart: number, newStart: number, marked: string[]): Hunk {
  let [oldLine, newLine] = [oldStart, newStart];
  const lines = marked.flatMap((line): DiffLine[] => {
    const text = line.slice(1);
    if (line.startsWith("+")) return [{ kind: "added", text, newLine: newLine++ }];
    if (line.startsWith("-")) return [{ kind: "removed", text, oldLine: oldLine++ }];
    return line.startsWith(" ") ? [{ kind: "context", text, oldLine: oldLine++, newLine: newLine++ }] : [];
  });
  return { oldStart, newStart, heading: "", lines };
}
