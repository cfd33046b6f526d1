/** Any one of the patterns, as whole words, in text that `normalise` has spelt. */
export const anyOf = (...patterns: string[]) => new RegExp(`(?<![\\w-])(?:${patterns.join("|")})(?![\\w-])`);

/** Lower case, with contractions spelt out and `§` for code and quoted words. */
export function normalise(text: string): string {
  return text
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/`[^`]*`|["“][^"”]{1,200}["”]/g, "§")
    .replace(/\bcan(?:'t|not)\b/g, "can not")
    .replace(/\bwon't\b/g, "will not")
    .replace(/n't\b|(?<=\bdo|\bdoes)nt\b/g, " not")
    .replace(/'d\b/g, " would")
    .replace(/'m\b/g, " am")
    .replace(/'ll\b/g, " will")
    .replace(/\blet's\b/g, "let us")
    .replace(/'s\b/g, " is")
    .replace(/ {2,}/g, " ");
}

const NEGATED =
  /\b(?:no|not|never|nothing|without|if|whether|0)\b(?: (?!so |yet |and )[^\s,;:]+){0,5} $|\bnon-$|\bno (?:\w+, ){1,4}or $/;
const COUNTED_ZERO = /^\W{1,4}(?:0|none)\b/;

/** Whether the clause has that wording, and neither denies it, supposes it nor counts it as zero. */
export function says(wording: RegExp, clause: string): boolean {
  const match = wording.exec(clause);
  if (!match) return false;
  const before = clause.slice(Math.max(0, match.index - 80), match.index);
  return !NEGATED.test(before) && !COUNTED_ZERO.test(clause.slice(match.index + match[0].length));
}
