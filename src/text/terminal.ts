import { stripInvisible } from "./invisible.ts";

const ESC = "\\x1B";
const BELL = "\\x07";
const ESCAPE_SEQUENCE = new RegExp(
  [
    // Titles, hyperlinks and clipboard writes. One that never ends loses only its opening, below.
    String.raw`(?:${ESC}[\]PX^_]|[\x90\x98\x9D-\x9F])[^\p{Cc}]*(?:${BELL}|${ESC}\\|\x9C)`,
    String.raw`(?:${ESC}\[|\x9B)[0-?]*[ -/]*[@-~]`,
    `${ESC}[ -/]*[0-~]`,
  ].join("|"),
  "gu",
);
const LINE_BREAK = /\r\n|[\u2028\u2029]/g;
const CONTROL = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Text that can only be printed: it cannot move the cursor, recolour, retitle or reorder anything. */
export function forTerminal(text: string): string {
  return stripInvisible(text.replace(ESCAPE_SEQUENCE, "").replace(LINE_BREAK, "\n").replace(CONTROL, ""));
}
