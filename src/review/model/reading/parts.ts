import { startOf } from "../../../text/words.ts";
import type { ShownFile, ShownHunk, ShownLine } from "./shown-file.ts";

/** The diff for one call, and the files that it holds in whole or in part. */
export type Part = { text: string; files: ShownFile[]; pieces: { file: ShownFile; text: string }[] };

const CONTINUED = " (continued)";
const SAME_LINE = "(same line, continued) ";

/** Splits by file, then hunk, then line, then within a line. There is always at least one part. */
export function splitIntoParts(files: ShownFile[], size: number): Part[] {
  const pieces = files.flatMap((file) => piecesOfFile(file, size).map((text) => ({ file, text })));
  const parts = pack(pieces, size, (piece) => piece.text).map((group) => ({
    text: group.map((piece) => piece.text).join("\n"),
    files: group.map((piece) => piece.file),
    pieces: group,
  }));
  return parts.length > 0 ? parts : [{ text: "", files: [], pieces: [] }];
}

function piecesOfFile(file: ShownFile, size: number): string[] {
  return under(`=== ${file.label}`, size, (room) => file.hunks.flatMap((hunk) => piecesOfHunk(hunk, room)));
}

function piecesOfHunk(hunk: ShownHunk, size: number): string[] {
  return under(hunk.heading, size, (room) => hunk.lines.flatMap((line) => piecesOfLine(line, room)));
}

function piecesOfLine({ margin, text }: ShownLine, size: number): string[] {
  if (margin.length + text.length <= size) return [margin + text];
  const pieces: string[] = [];
  for (let done = 0; done < text.length; ) {
    const lead = done === 0 ? margin : margin + SAME_LINE;
    const piece = startOf(text.slice(done), size - lead.length);
    pieces.push(lead + piece);
    done += piece.length;
  }
  return pieces;
}

/** Texts of at most `size`, each of which starts with the heading. */
function under(heading: string, size: number, itemsWithin: (room: number) => string[]): string[] {
  const room = size - `${heading}${CONTINUED}\n`.length;
  const groups = pack(itemsWithin(room), room, (item) => item);
  if (groups.length === 0) return [heading];
  return groups.map((group, index) => `${heading}${index > 0 ? CONTINUED : ""}\n${group.join("\n")}`);
}

/** Groups items in order, so that each group's texts, joined by line breaks, fit in `size`. */
export function pack<Item>(items: Item[], size: number, textOf: (item: Item) => string): Item[][] {
  const groups: Item[][] = [];
  let used = 0;
  for (const item of items) {
    const { length } = textOf(item);
    const open = groups.at(-1);
    if (open && used + 1 + length <= size) {
      open.push(item);
      used += 1 + length;
    } else {
      groups.push([item]);
      used = length;
    }
  }
  return groups;
}
