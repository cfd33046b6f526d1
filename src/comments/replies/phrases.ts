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

export type Phrases = {
  isIn(text: string): boolean;
  /** The text on both sides of the first match. */
  around(text: string): { before: string; after: string } | undefined;
  removeFrom(text: string): string;
};

/** Lower-case regular expressions, matched as whole words. Keep every gap in one bounded. */
export function phrases(...patterns: string[]): Phrases {
  // V8 unrolls a repeated group unless it captures, and unrolling more than doubles the time to compile.
  const body = unaccented(patterns.join("|")).replaceAll("(?:", "(");
  const source = `${EDGE}(${body || "(?!)"})${EDGE}`;
  const first = new RegExp(source);
  const every = new RegExp(source, "g");
  return {
    isIn: (text) => first.test(text),
    around(text) {
      const match = first.exec(text);
      if (!match) return undefined;
      return { before: text.slice(0, match.index), after: text.slice(match.index + match[0].length) };
    },
    removeFrom: (text) => text.replace(every, " ").replace(/ {2,}/g, " ").trim(),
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
