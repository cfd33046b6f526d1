/** Consecutive characters that draw nothing. */
export type InvisibleRun = { index: number; text: string };

const RUNS = /[\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]+/gu;
const RIGHT_TO_LEFT =
  /(?=[\p{L}\p{N}])[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EEFF}]/u;
const DIRECTION_MARKS = /^[\u200E\u200F\u061C]{1,3}$/;
export const DIRECTION_PAIRS =
  /[\u202A\u202B][^\u202A-\u202E\u2066-\u2069]*\u202C|[\u2066-\u2068][^\u202A-\u202E\u2066-\u2069]*\u2069/g;
const STRING_OR_COMMENT_EDGE = /["'`]|\/[*/]|\*\//;

const inTags = (letters: string) =>
  [...letters].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

/** Only flags that fonts draw: a row of made-up ones would carry a message, a few letters each. */
const FLAG_TAGS = ["gbeng", "gbsct", "gbwls", "ustx"].map((region) => inTags(`${region}\x7F`));

const SHAPED_LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{DI}])[\p{L}\p{M}]`;

/** Each pattern is tried at the start of a run, and has to cover all of it. */
const ORDINARY_USES = [
  String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])\uFE0F?\u200D(?=\p{Extended_Pictographic})`,
  String.raw`(?<=[^\0-\x7F])[\uFE0E\uFE0F]`,
  String.raw`(?<=[#*0-9])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\u{1F3F4})(?:${FLAG_TAGS.join("|")})`,
  String.raw`(?<=${SHAPED_LETTER})[\u200C\u200D]{1,2}`,
  String.raw`[\u200C\u200D](?=${SHAPED_LETTER})`,
  String.raw`(?<=[\p{sc=Han}\p{Sm}])[\uFE00-\uFE0D\u{E0100}-\u{E01EF}]`,
  String.raw`(?<=\p{sc=Mongolian})[\u180B-\u180F]{1,2}`,
  String.raw`(?<=[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}])\u200B`,
];
const ORDINARY_USE = new RegExp(`(?:${ORDINARY_USES.join("|")})(?!\\p{DI})`, "uy");

/** Removes what a reader cannot see, apart from what emoji and non-Latin scripts are spelt with. */
export function stripInvisible(prose: string): string {
  return replaceHidden(prose, () => "");
}

/** Writes out what a reader cannot see, as `<U+202E>`. Emoji and non-Latin scripts stay as they are. */
export function revealInvisible(code: string): string {
  return replaceHidden(code, (run) => Array.from(run, (char) => `<${codePointName(char)}>`).join(""));
}

export function codePointName(char: string): string {
  return `U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

export function hasRightToLeft(text: string): boolean {
  return RIGHT_TO_LEFT.test(text);
}

/** Every run, whatever it is there for. */
export function invisibleRuns(text: string): InvisibleRun[] {
  return Array.from(text.matchAll(RUNS), (match) => ({ index: match.index, text: match[0] }));
}

/** The runs of one line that are no part of an emoji, a script's spelling or right-to-left prose. */
export function hiddenRuns(line: string): InvisibleRun[] {
  if (line.search(RUNS) < 0) return [];
  const rightToLeft = hasRightToLeft(line);
  const rest = rightToLeft ? line.replace(DIRECTION_PAIRS, blankHarmlessPair) : line;
  return invisibleRuns(rest).filter((run) => {
    if (rightToLeft && DIRECTION_MARKS.test(run.text)) return false;
    ORDINARY_USE.lastIndex = run.index;
    return !ORDINARY_USE.test(rest);
  });
}

/** A pair that reaches over the end of a string or a comment can make code look like text. */
function blankHarmlessPair(pair: string): string {
  const leftToRight = /^[\u202A\u2066]/.test(pair);
  return leftToRight || !STRING_OR_COMMENT_EDGE.test(pair) ? ` ${pair.slice(1, -1)} ` : pair;
}

function replaceHidden(text: string, replacement: (run: string) => string): string {
  if (text.search(RUNS) < 0) return text;
  const replaceInLine = (line: string) => {
    let result = "";
    let end = 0;
    for (const run of hiddenRuns(line)) {
      result += line.slice(end, run.index) + replacement(run.text);
      end = run.index + run.text.length;
    }
    return result + line.slice(end);
  };
  return text.split("\n").map(replaceInLine).join("\n");
}
