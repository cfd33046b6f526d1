import { decodeText } from "../../../text/decode.ts";
import { BadCall } from "../toolbox.ts";
import { type RequiredTexts, requiredTexts } from "./required-texts.ts";

/** What to look for in a line. The two screens are quick, and pass all that could match. */
export type Pattern = {
  mayBeInFile(bytes: Uint8Array): boolean;
  mayBeInLine(line: string): boolean;
  /** Where the first match starts, or -1. */
  placeIn(line: string): number;
};

const NAME_CHARACTER = String.raw`[\p{L}\p{N}_]`;

export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function plainText(text: string, anyCase: boolean): Pattern {
  // Lowering the case of both sides instead would shift the places in some scripts.
  const literal = new RegExp(escaped(text), anyCase ? "iu" : "u");
  return { ...screens([[text]], anyCase), placeIn: (line) => line.search(literal) };
}

export function wholeWord(word: string): Pattern {
  const whole = new RegExp(`(?<!${NAME_CHARACTER})${escaped(word)}(?!${NAME_CHARACTER})`, "u");
  return {
    ...screens([[word]], false),
    mayBeInLine: (line) => whole.test(line),
    placeIn: (line) => line.search(whole),
  };
}

/** RE2 never backtracks. It is slow, so it sees only the lines that hold the pattern's plain parts. */
export async function regularExpression(source: string, anyCase: boolean): Promise<Pattern> {
  const { RE2JS } = await import("re2js");
  let expression: InstanceType<typeof RE2JS>;
  try {
    expression = RE2JS.compile(source, anyCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch {
    throw new BadCall("RE2 cannot read that: escape a plain ( or [, and use no lookaround or backreference");
  }
  return {
    ...screens(requiredTexts(source), anyCase || /\(\?\w*i/.test(source)),
    placeIn(line) {
      if (!expression.test(line)) return -1;
      const matcher = expression.matcher(line);
      return matcher.find() ? matcher.start() : -1;
    },
  };
}

function screens(required: RequiredTexts, anyCase: boolean): Omit<Pattern, "placeIn"> {
  const expressions = (flags: string) =>
    required.map((texts) => new RegExp(texts.map(escaped).join("|"), flags));
  const [inText, inAscii] = [expressions(anyCase ? "iu" : "u"), expressions("i")];
  const mayBeInLine = (line: string) => inText.every((expression) => expression.test(line));
  const needles = required.map((texts) => texts.map((text) => Buffer.from(text)));
  const isAscii = required.flat().every((text) => Buffer.byteLength(text) === text.length);

  // Decoding a file takes several times as long as looking through its bytes.
  function mayBeInFile(bytes: Uint8Array): boolean {
    const mayBeUtf16 = (bytes[0] ?? 0) >= 0xfe;
    if (mayBeUtf16 || (anyCase && !isAscii)) return mayBeInLine(decodeText(bytes));
    const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
    if (!anyCase) return needles.every((some) => some.some((needle) => buffer.includes(needle)));
    const text = buffer.toString("latin1");
    return inAscii.every((expression) => expression.test(text));
  }
  return { mayBeInFile, mayBeInLine };
}
