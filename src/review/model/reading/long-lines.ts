import type { DiffLine } from "../../../domain/diff.ts";
import { count } from "../../../text/words.ts";

/** Longer than any line that a person writes. */
const LONG = 2_000;
/** Characters that are kept on each side of an edit. */
const AROUND = 400;

/** Narrows an edit of a minified line to where it differs, so that old and new reach the model side by side. */
export function withShortLines(lines: DiffLine[]): DiffLine[] {
  const result = [...lines];
  for (const [index, line] of lines.entries()) {
    if (line.text.length <= LONG) continue;
    if (line.kind === "context")
      result[index] = { ...line, text: without(line.text, 0, line.text.length - AROUND) };
    const next = lines[index + 1];
    if (line.kind !== "removed" || next?.kind !== "added") continue;
    const [start, end] = sharedEnds(line.text, next.text);
    result[index] = { ...line, text: without(line.text, start - AROUND, end - AROUND) };
    result[index + 1] = { ...next, text: without(next.text, start - AROUND, end - AROUND) };
  }
  return result;
}

/** How many characters two texts share at their start, and how many more at their end. */
function sharedEnds(one: string, other: string): [number, number] {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) start++;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [start, end];
}

function without(text: string, atStart: number, atEnd: number): string {
  const [start, end] = [Math.max(atStart, 0), Math.max(atEnd, 0)];
  const note = (length: number) => (length > 0 ? `[${count(length, "unchanged character")}]` : "");
  // A cut may fall inside a character, and providers refuse half of one.
  const kept = text.slice(start, text.length - end).replace(/\p{Surrogate}/gu, "");
  return note(start) + kept + note(end);
}
