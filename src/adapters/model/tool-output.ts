import { createHash } from "node:crypto";
import { codePointName, revealInvisible } from "../../text/invisible.ts";
import type { Mask } from "../../text/secrets.ts";
import { clip } from "../../text/words.ts";
import type { ToolResult } from "./port.ts";

const MAX_LINE = 1_000;
const MAX_PATH = 300;
export const LINE_CUT = "[line cut]";
const CONTROLS = /(?!\t)[\p{Cc}\u2028\u2029]/gu;

/** Text that is masked already, on one line of bounded length, with nothing hidden in it. */
export function shownLine(masked: string, maxLength = MAX_LINE): string {
  const shown = revealInvisible(clip(masked, maxLength)).replace(CONTROLS, (it) => `<${codePointName(it)}>`);
  return masked.length > maxLength ? `${shown} ${LINE_CUT}` : shown;
}

export async function shownPath(path: string, mask: Mask): Promise<string> {
  return shownLine(await mask(path), MAX_PATH);
}

/** Reeve's own words about a result that shows this many of its items. */
type Notes = (shown: number) => (string | false)[];

/** As many of the first items as there is room for, marked as untrusted. */
export function listing(items: string[], notes: Notes): ToolResult {
  const first = (shown: number) => untrusted(items.slice(0, shown), notes(shown));
  return (room) => {
    const whole = first(items.length);
    if (Buffer.byteLength(whole) <= room) return whole;
    let [fits, tooMany] = [0, items.length];
    while (tooMany - fits > 1) {
      const middle = Math.floor((fits + tooMany) / 2);
      if (Buffer.byteLength(first(middle)) <= room) fits = middle;
      else tooMany = middle;
    }
    return first(fits);
  };
}

/** Each result may take an equal part. The smallest go first, so that what they leave goes to the larger ones. */
export function shareRoom(results: ToolResult[], room: number): string[] {
  const texts: string[] = [];
  const bySize = results
    .map((result, index) => ({ result, index, size: Buffer.byteLength(result(room)) }))
    .sort((one, other) => one.size - other.size);
  let left = room;
  for (const [served, { result, index }] of bySize.entries()) {
    const text = result(left / (results.length - served));
    texts[index] = text;
    left -= Buffer.byteLength(text);
  }
  return texts;
}

/** The tag holds a hash of the text, so the text cannot close it. Notes are Reeve's, and stand outside. */
export function untrusted(lines: string[], notes: (string | false)[]): string {
  const text = lines.join("\n");
  const tag = `untrusted-data-${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
  return [lines.length > 0 && `<${tag}>\n${text}\n</${tag}>`, ...notes].filter(Boolean).join("\n");
}
