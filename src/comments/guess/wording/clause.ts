import { type Phrases, spelledOut } from "../../phrases.ts";

/** Lower case, with `§` for code and quoted words. In a review, "'s" is more often "is" than a possessive. */
export function normalise(text: string): string {
  const plain = text
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/`[^`]*`|["“][^"”]{1,200}["”]/g, "§");
  return spelledOut(plain)
    .replace(/n't\b/g, " not")
    .replace(/'d\b/g, " would")
    .replace(/\blet's\b/g, "let us")
    .replace(/'s\b/g, " is")
    .replace(/ {2,}/g, " ");
}

const NEGATED =
  /\b(?:no|not|never|nothing|without|if|whether|0)\b(?: (?!so |yet |and )[^\s,;:]+){0,5} $|\bnon-$|\bno (?:\w+, ){1,4}or $/;
const COUNTED_ZERO = /^\W{1,4}(?:0|none)\b/;

/** Whether the clause has that wording, and neither denies it, supposes it nor counts it as zero. */
export function says(wording: Phrases, clause: string): boolean {
  const found = wording.around(clause);
  return found !== undefined && !NEGATED.test(found.before.slice(-80)) && !COUNTED_ZERO.test(found.after);
}
