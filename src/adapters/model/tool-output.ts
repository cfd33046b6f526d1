import { createHash } from "node:crypto";
import { codePointName, revealInvisible } from "../../text/invisible.ts";
import { clip } from "../../text/words.ts";

const MAX_BYTES = 16_000;
const MAX_LINE = 1_000;
export const LINE_CUT = "[line cut]";
const CONTROLS = /(?!\t)[\p{Cc}\u2028\u2029]/gu;

/** Text that is masked already, on one line of bounded length, with nothing hidden in it. */
export function shownLine(masked: string, maxLength = MAX_LINE): string {
  const shown = revealInvisible(clip(masked, maxLength)).replace(CONTROLS, (it) => `<${codePointName(it)}>`);
  return masked.length > maxLength ? `${shown} ${LINE_CUT}` : shown;
}

/** The first items, one a line, as far as they fit in one result. */
export function fitting<Item>(items: Item[], show: (item: Item, index: number) => string): string[] {
  const lines: string[] = [];
  let room = MAX_BYTES;
  for (const [index, item] of items.entries()) {
    const line = show(item, index);
    room -= Buffer.byteLength(line) + 1;
    if (room < 0) break;
    lines.push(line);
  }
  return lines;
}

/** The tag holds a hash of the text, so the text cannot close it. Notes are Reeve's, and stand outside. */
export function untrusted(lines: string[], notes: (string | false)[]): string {
  const text = lines.join("\n");
  const tag = `untrusted-data-${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
  return [lines.length > 0 && `<${tag}>\n${text}\n</${tag}>`, ...notes].filter(Boolean).join("\n");
}
