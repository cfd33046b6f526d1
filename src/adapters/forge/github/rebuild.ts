import { structuredPatch } from "diff";
import type { FileChange, Hunk } from "../../../domain/diff.ts";
import { baseName, isMedia } from "../../../domain/file-kinds.ts";
import { parseHunks } from "../diff/hunks.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { CommitTree } from "./commit-tree.ts";

const MOST_FILES = 100;
const LARGEST_FILE = 8 * 2 ** 20;
const MOST_BYTES = 64 * 2 ** 20;
const MOST_EDITS = 2_000;
/** How far git looks for a zero byte. */
const SNIFFED_BYTES = 8_000;

/** The commits on each side of a change. The merge base costs a request, so it is found on demand. */
export type Sides = { before(): Promise<CommitTree>; after: CommitTree };

/**
 * Reads both versions of files whose lines GitHub left out. That includes what it calls binary,
 * because an attribute such as `-diff` makes any text look so.
 */
export async function restoreLines(files: FileChange[], sides: Sides): Promise<FileChange[]> {
  const setsAttributes = files.some(({ path }) => baseName(path).toLowerCase() === ".gitattributes");
  const left = { files: MOST_FILES, bytes: MOST_BYTES };

  async function restore(file: FileChange): Promise<FileChange> {
    const doubtful = file.kind === "binary" && (setsAttributes || !isMedia(file.path));
    if (!doubtful && file.withheld === undefined) return file;
    const rebuilt = left.files-- > 0 ? await rebuild(file, sides, left) : undefined;
    if (rebuilt || file.kind !== "binary" || !setsAttributes) return rebuilt ?? file;
    return {
      ...file,
      kind: "text",
      withheld: "the change edits .gitattributes, and this file may not be binary",
    };
  }

  const restored: FileChange[] = [];
  for (const file of files) restored.push(await restore(file));
  return restored;
}

async function rebuild(
  file: FileChange,
  sides: Sides,
  left: { bytes: number },
): Promise<FileChange | undefined> {
  const read = async (tree: CommitTree, entry: TreeEntry | undefined) => {
    if (!entry || entry.size > Math.min(LARGEST_FILE, left.bytes)) return undefined;
    left.bytes -= entry.size;
    return tree.content(entry);
  };
  const { withheld: _, ...known } = file;
  const nothing = new Uint8Array();

  const after =
    file.status === "deleted" ? nothing : await read(sides.after, await sides.after.entry(file.path));
  if (!after) return undefined;
  if (isBinary(after)) return { ...known, kind: "binary" };

  const base = file.status === "added" ? undefined : await sides.before();
  const before = base ? await read(base, await base.entry(file.oldPath ?? file.path)) : nothing;
  const text = { ...known, kind: file.kind === "binary" ? "text" : file.kind };
  if (!before)
    return file.status === "deleted" ? undefined : { ...text, withheld: "it is too large to compare" };
  if (!isBinary(before)) return { ...text, hunks: hunksBetween(before, after, file.path) };
  // Text that takes the place of a binary file is all new.
  return file.status === "deleted"
    ? { ...known, kind: "binary" }
    : { ...text, hunks: hunksBetween(nothing, after, file.path) };
}

function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

function hunksBetween(before: Uint8Array, after: Uint8Array, path: string): Hunk[] {
  const [oldText, newText] = [Buffer.from(before).toString(), Buffer.from(after).toString()];
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const hunks = structuredPatch(path, path, oldText, newText, "", "", options)?.hunks ?? [
    replacement(oldText, newText),
  ];
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const patch = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  return parseHunks(patch.join(""), path);
}

/** Finding the shortest diff takes quadratic time. Removing every line and adding every line is as true. */
function replacement(oldText: string, newText: string) {
  const marked = (mark: string, text: string) =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line);
  const [removed, added] = [marked("-", oldText), marked("+", newText)];
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: removed.concat(added),
  };
}
