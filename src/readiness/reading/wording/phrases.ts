/** Any one of the patterns, as whole words, in normalised text. */
export function phrases(...patterns: string[]): RegExp {
  return new RegExp(`(?<![\\w-])(?:${patterns.join("|")})(?!\\w)`, "g");
}

const used = new WeakSet<RegExp>();
const LONG_TEXT = "0".repeat(1_001);

/** V8 compiles a pattern twice, to bytecode and then to machine code, unless its first text is a long one. */
export function compiled(pattern: RegExp): RegExp {
  if (!used.has(pattern)) LONG_TEXT.search(pattern);
  used.add(pattern);
  return pattern;
}

export function has(pattern: RegExp, text: string): boolean {
  return text.search(compiled(pattern)) >= 0;
}

const CONTRACTIONS: Record<string, string> = {
  "n't": " not",
  "'re": " are",
  "'ve": " have",
  "'ll": " will",
  "'d": " would",
  "'m": " am",
  "'s": " is",
};

const SPELLINGS = new Map([
  ["can't", "can not"],
  ["cant", "can not"],
  ["cannot", "can not"],
  ["won't", "will not"],
  ["wont", "will not"],
  ["let's", "let us"],
  ["lets", "let us"],
  ["dont", "do not"],
  ["doesnt", "does not"],
  ["isnt", "is not"],
  ["shouldnt", "should not"],
  ["pls", "please"],
  ["plz", "please"],
  ["kindly", "please"],
  ["pull request", "pr"],
  ["pull-request", "pr"],
  ["okay", "ok"],
]);
const SPELLING = new RegExp(
  `\\b(?:${[...SPELLINGS.keys()].join("|")})\\b|n't\\b|'(?:re|ve|ll|d|m|s)\\b`,
  "g",
);

const SIGNS: [RegExp, string][] = [
  [/[❌✖✗✘⛔🚫🛑💔]|:(?:x|no_entry|stop_sign|broken_heart|heavy_multiplication_x):/gu, "×"],
  [/[🔴🚨🟥]|:(?:red_circle|rotating_light):/gu, "¤"],
  [/[✅✔✓☑]|:(?:white_check_mark|heavy_check_mark):/gu, "÷"],
  [/👎|:(?:-1|thumbsdown):/gu, "-1"],
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
  [/[–—]/g, " - "],
];

/**
 * The one spelling that patterns are written in: lower case, with contractions spelt out.
 * `§` stands for code or quoted words, `×` for a cross, `¤` for a red alarm and `÷` for a tick.
 */
export function normalise(text: string): string {
  let plain = text.toLowerCase().replace(/[×¤÷]/g, " ");
  if (/[^ -~]|:[\w-]+:/.test(plain)) {
    for (const [sign, meaning] of SIGNS) plain = plain.replace(sign, meaning);
    // Copied to one byte a character, or V8 would compile every pattern a second time.
    plain = Buffer.from(plain.replace(/[^ -\xFF]+/g, " "), "latin1").toString("latin1");
  }
  return plain
    .replace(/`[^`]*`|"[^"]{1,200}"|(?<![\w'])'[^']{1,60}'(?!\w)/g, "§")
    .replace(SPELLING, (word) => SPELLINGS.get(word) ?? CONTRACTIONS[word] ?? word)
    .replace(/ {2,}/g, " ")
    .trim();
}
