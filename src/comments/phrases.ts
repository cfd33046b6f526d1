/** Letters of the scripts that put spaces between words, from Latin to Devanagari. */
const LETTER = String.raw`[\w\u00C0-\u0963]`;
/** Anywhere but between two such letters, so that Chinese, Japanese and Korean need no spaces. */
const EDGE = `(?!(?<=${LETTER})${LETTER})`;
const PLAIN: Record<string, string> = { ı: "i", đ: "d", ł: "l", ß: "ss" };

/** People drop accents when they type fast, so text and patterns both lose them. */
function unaccented(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036F]|[\u064B-\u065F]|\u093C/g, "")
    .replace(/[ıđłß]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize("NFC");
}

/** The form that phrases are matched against: lower case, no accents, plain punctuation, single spaces. */
export function fold(text: string): string {
  return unaccented(text.toLowerCase().replace(/[‘’´`]/g, "'"))
    .replace(/[؟¿]/g, "?")
    .replace(/[،、]/g, ",")
    .replace(/\s+/g, " ")
    .trim();
}

const SPELLED_OUT: [RegExp, string][] = [
  [/\b(?:can'?t|cannot)\b/g, "can not"],
  [/\bwon'?t\b/g, "will not"],
  [/\b(do|does|did|is|are|was|were|has|have|had|could|should|would|ai)n'?t\b/g, "$1 not"],
  [/\b(it|that|there|here|what|everything|all|issue|problem)'s\b|\b(it|that)s\b/g, "$1$2 is"],
  [/\bi'?m\b/g, "i am"],
  [/'ll\b/g, " will"],
  [/'ve\b/g, " have"],
  [/'re\b/g, " are"],
  [/\b(i|we)'d\b/g, "$1 would"],
  [/\b(?:pls|plz)\b/g, "please"],
  [/\bany more\b/g, "anymore"],
];

/** Lower-case English without its short forms, so that a pattern needs only the long ones. */
export function spelledOut(text: string): string {
  return SPELLED_OUT.reduce((long, [short, replacement]) => long.replace(short, replacement), text);
}

export type Phrases = ReturnType<typeof between>;

/** Lower-case regular expressions, matched as whole words. Keep every gap in one bounded. */
export const phrases = (...patterns: string[]) => between(EDGE, patterns, EDGE);

/** The same for a review's wording, where a hyphen joins words: "non-blocking" is not "blocking". */
export const anyOf = (...patterns: string[]) => between("(?<![\\w-])", patterns, "(?![\\w-])");

function between(start: string, patterns: string[], end: string) {
  // V8 unrolls a repeated group unless it captures, and unrolling more than doubles the time to compile.
  const body = unaccented(patterns.join("|")).replaceAll("(?:", "(");
  const first = new RegExp(`${start}(${body || "(?!)"})${end}`);
  const every = new RegExp(first, "g");
  return {
    test: (text: string) => first.test(text),
    /** The text on both sides of the first match. */
    around(text: string) {
      const match = first.exec(text);
      return match
        ? { before: text.slice(0, match.index), after: text.slice(match.index + match[0].length) }
        : undefined;
    },
    removeFrom: (text: string) => text.replace(every, " ").replace(/ {2,}/g, " ").trim(),
  };
}

/** Words from a policy, which are text and never patterns. */
export function literals(words: string[]): Phrases {
  const longestFirst = words
    .map(fold)
    .filter((word) => word !== "")
    .sort((a, b) => b.length - a.length);
  return phrases(...longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")));
}

/** A pattern for a gap of at most so many words, each with its space. */
export function upTo(words: number): string {
  return `(?:[^ ,;]{1,80} ){0,${words}}`;
}
