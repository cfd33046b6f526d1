import type { FileChange } from "../domain/diff.ts";

/** The texts of these lines of the new file, if one hunk holds them all. Only there can a line comment go. */
export function newSideLines({ hunks }: FileChange, first: number, last: number): string[] | undefined {
  const texts = hunks
    .findLast(({ newStart }) => newStart <= first)
    ?.lines.filter((line) => line.kind !== "removed" && line.newLine >= first && line.newLine <= last)
    .map(({ text }) => text);
  return texts?.length === last - first + 1 ? texts : undefined;
}
