/** Ends the reading of a user's file. `cure` stands in for the file's usual one. */
export type RefuseText = (problem: string, line?: number, cure?: string) => never;

/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark. Line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** For files whose names and globs must match exactly. */
export function decodeStrictly(bytes: Uint8Array, refuse: RefuseText): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    const text = decodeText(bytes);
    return refuse(
      "this is not UTF-8 or UTF-16 text",
      lineAt(text, text.indexOf("\uFFFD")),
      "Save it as UTF-8.",
    );
  }
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function encodingOf([first, second, third, fourth]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // With no mark, the zero halves of two leading ASCII characters give UTF-16 away.
  if (first && second === 0 && third && fourth === 0) return "utf-16le";
  if (first === 0 && second && third === 0 && fourth) return "utf-16be";
  return "utf-8";
}
