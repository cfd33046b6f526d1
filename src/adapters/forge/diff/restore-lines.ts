import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import type { FileChange, Hunk } from "../../../domain/diff.ts";
import { baseName, isMedia } from "../../../domain/file-kinds.ts";
import { hasZeroByte } from "../sources/limits.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import { parseHunks } from "./hunks.ts";

const MOST_FILES = 100;
export const LARGEST_RESTORED = 8 * 2 ** 20;
const MOST_BYTES = 64 * 2 ** 20;
const MOST_EDITS = 2_000;

export type Side = {
  entry(path: string): Promise<TreeEntry | undefined>;
  /** Undefined if it is too large, where the entry could not tell. */
  content(entry: TreeEntry): Promise<Uint8Array | undefined>;
};

/** The commits on each side of a change. The merge base costs a request, so it is found on demand. */
export type Sides<T = Side> = { before(): Promise<T>; after: T };

/**
 * Reads both versions of files whose lines the forge left out. That includes what it calls binary,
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
  const read = async (tree: Side, entry: TreeEntry | undefined) => {
    if (!entry || entry.size >= Math.min(LARGEST_RESTORED + 1, left.bytes)) return undefined;
    const content = await tree.content(entry);
    left.bytes -= content?.length ?? LARGEST_RESTORED;
    return content;
  };
  const { withheld: _, ...known } = file;
  const nothing = new Uint8Array();

  const after =
    file.status === "deleted" ? nothing : await read(sides.after, await sides.after.entry(file.path));
  if (!after) return undefined;
  if (hasZeroByte(after)) return { ...known, kind: "binary" };

  const base = file.status === "added" ? undefined : await sides.before();
  const before = base ? await read(base, await base.entry(file.oldPath ?? file.path)) : nothing;
  const text = { ...known, kind: file.kind === "binary" ? "text" : file.kind };
  if (!before)
    return file.status === "deleted" ? undefined : { ...text, withheld: "it is too large to compare" };
  if (!hasZeroByte(before)) return { ...text, hunks: hunksBetween(before, after, file.path) };
  // Text that takes the place of a binary file is all new.
  return file.status === "deleted"
    ? { ...known, kind: "binary" }
    : { ...text, hunks: hunksBetween(nothing, after, file.path) };
}

function hunksBetween(before: Uint8Array, after: Uint8Array, path: string): Hunk[] {
  const [oldText, newText] = [Buffer.from(before).toString(), Buffer.from(after).toString()];
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const patch = structuredPatch(path, path, oldText, newText, "", "", options);
  return parseHunks(patch ? formatPatch(patch, OMIT_HEADERS) : replacement(oldText, newText), path);
}

/** Finding the shortest diff takes quadratic time. Removing every line and adding every line is as true. */
function replacement(oldText: string, newText: string): string {
  const marked = (mark: string, text: string) =>
    (text === "" ? [] : text.replace(/\n$/, "").split("\n")).map((line) => `${mark}${line}\n`);
  const range = ({ length }: string[]) => `${Math.min(length, 1)},${length}`;
  const [removed, added] = [marked("-", oldText), marked("+", newText)];
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join("")}${added.join("")}`;
}
