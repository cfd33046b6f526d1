import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Ends the reading of a user's file. `cure` stands in for the file's usual one. */
export type RefuseText = (problem: string, line?: number, cure?: string) => never;

const SAVE_AS_UTF8 = "Save it as UTF-8.";

/** The Encoding Standard's "decode": UTF-16 after its byte order mark, and otherwise UTF-8. Line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** For a file that the user gives. Bytes that are no text are refused, not replaced. */
export function decodeStrictly(bytes: Uint8Array, refuse: RefuseText): string {
  const text = decodeText(bytes);
  const replaced = text.indexOf("\uFFFD");
  // Valid UTF-8 may spell that very character, as a saved comment can.
  if (replaced >= 0 && !isUtf8(bytes))
    refuse("this is not UTF-8 or UTF-16 text", lineAt(text, replaced), SAVE_AS_UTF8);
  return text;
}

/** A parser would only report an odd character, which no editor shows. */
export function refuseZeroBytes(text: string, refuse: RefuseText): void {
  if (text.slice(0, 16).includes("\0"))
    refuse("it holds zero bytes, like UTF-16 with no byte order mark, or UTF-32", undefined, SAVE_AS_UTF8);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
