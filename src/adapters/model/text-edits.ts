import type { Mask } from "../../text/secrets.ts";
import { LINE_CUT, shownLine } from "./tool-output.ts";
import { BadCall } from "./toolbox.ts";

const BOM = "\uFEFF";
const STAND_INS = [/\[masked\]/g, /<U\+[0-9A-F]{4,6}>/g, LINE_CUT];

/** A file as it is, and as a model is told of it. Line `n` is `lines[n] + ends[n]`. */
async function taken(text: string, mask: Mask) {
  const bom = text.startsWith(BOM) ? BOM : "";
  const body = text.slice(bom.length);
  const ends: string[] = body.match(/\r?\n/g) ?? [];
  return { bom, lines: linesOf(body), ends, masked: linesOf(await mask(body)) };
}

const linesOf = (text: string) => text.split(/\r?\n/);
const withLf = (text: string) => linesOf(text).join("\n");

/** A whole file's new text, with the byte order mark, line ends and final newline of the old. */
export async function rewritten(old: string | undefined, text: string, mask: Mask): Promise<string> {
  refuseStandIns(old ?? "", text);
  if (!old) return text;
  const { bom, lines, ends, masked } = await taken(old, mask);
  if (new Set(ends).size > 1 || lines.some((line, index) => shownLine(masked[index] ?? "") !== line)) {
    throw new BadCall("parts of this file are not shown as they are, and would be lost: use replace_text");
  }
  const body = withLf(text.replace(/^\uFEFF/, "")).replace(/\n$/, "");
  const last = body !== "" && old.endsWith("\n") ? "\n" : "";
  return bom + (body + last).replaceAll("\n", ends[0] ?? "\n");
}

/** Replaces the one place where `from` stands. Every other byte stays. */
export async function replaced(old: string, from: string, to: string, mask: Mask): Promise<string> {
  const { bom, lines, ends, masked } = await taken(old, mask);
  // Sought in the masked text, or hits and misses would spell a secret out letter by letter.
  const [shown, sought] = [masked.join("\n"), withLf(from)];
  const at = shown.indexOf(sought);
  if (at < 0) {
    throw new BadCall("oldText is not in the file: copy it exactly, without line numbers or <U+…> escapes");
  }
  if (shown.includes(sought, at + 1))
    throw new BadCall("oldText is in the file more than once: give more of it");

  const [ahead, within] = [linesOf(shown.slice(0, at)), linesOf(sought)];
  const first = ahead.length - 1;
  const isHidden = (index: number) => masked[index] !== lines[index];
  if (within.some((part, index) => part !== "" && isHidden(first + index))) {
    throw new BadCall("a line that holds a masked secret cannot be changed");
  }
  refuseStandIns(sought, to);

  const offsetOf = (line: number, column: number) =>
    lines
      .slice(0, line)
      .reduce((sum, text, index) => sum + text.length + (ends[index]?.length ?? 0), bom.length) +
    (column === masked[line]?.length ? (lines[line]?.length ?? 0) : column);
  const upToEnd = linesOf(shown.slice(0, at + sought.length));
  const start = offsetOf(first, ahead.at(-1)?.length ?? 0);
  const end = offsetOf(upToEnd.length - 1, upToEnd.at(-1)?.length ?? 0);
  const lineEnd = ends[first] ?? ends.at(-1) ?? "\n";
  const text = old.slice(0, start) + withLf(to).replaceAll("\n", lineEnd) + old.slice(end);

  // Some secrets are known only by what stands around them.
  const nowShown = await mask(text);
  if (lines.some((line, index) => isHidden(index) && nowShown.includes(line) && !shown.includes(line))) {
    throw new BadCall("that change would uncover a masked secret");
  }
  return endingLike(old, text, lineEnd);
}

function endingLike(old: string, text: string, lineEnd: string): string {
  if (text === "" || old.endsWith("\n") === text.endsWith("\n")) return text;
  return old.endsWith("\n") ? text + lineEnd : text.replace(/\r?\n$/, "");
}

/** What Reeve shows in place of something must never land in a file. A file may already spell one out. */
function refuseStandIns(old: string, text: string): void {
  if (STAND_INS.some((standIn) => text.split(standIn).length > old.split(standIn).length)) {
    throw new BadCall(`[masked], <U+…> and ${LINE_CUT} stand for what is not shown, and cannot be written`);
  }
}
