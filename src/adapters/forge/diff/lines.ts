import { MAX_LINES, refuseManyLines } from "./too-large.ts";

const COLOUR_CODE = "\u001b\\[[\\d;]*m";
const COLOUR = new RegExp(COLOUR_CODE, "g");
const COLOURED_HEADER = new RegExp(`(?:^|\\n)${COLOUR_CODE}(?:diff --|@@ -|Submodule )`);
const PLAIN_HEADER = /(?:^|\n)(?:diff --git |@@ -)/;

/** The lines of a diff, without byte order mark, colour or line ends. */
export function linesOf(text: string, place: string): string[] {
  // A bare carriage return is content, unless the diff was saved with no other line ends.
  const lineEnd = text.trimEnd().includes("\n") ? "\n" : /\r\n?|\n/;
  const lines = withoutColour(text.replace(/^\ufeff/, "")).split(lineEnd, MAX_LINES + 2);
  if (lines.at(-1) === "") lines.pop();
  refuseManyLines(lines.length, place);
  return lines.map(withoutReturns);
}

/** In a diff that is not coloured, an escape sequence is content, and stays. */
function withoutColour(text: string): string {
  return COLOURED_HEADER.test(text) && !PLAIN_HEADER.test(text) ? text.replace(COLOUR, "") : text;
}

/** A CRLF file in a patch that was itself saved with CRLF has two. */
function withoutReturns(line: string): string {
  let end = line.length;
  while (line[end - 1] === "\r") end--;
  return line.slice(0, end);
}
