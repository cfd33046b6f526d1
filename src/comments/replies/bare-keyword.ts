import { fold, literals } from "../phrases.ts";
import { objectsInEnglish } from "./english-weighing.ts";
import { ADDRESSEE, courtesy, noName, platform, thanks } from "./languages/english-courtesy.ts";
import { dismissal } from "./languages/english-cues.ts";
import { courtesyElsewhere, thanksElsewhere } from "./other-languages.ts";
import { sentences } from "./sentences.ts";

const LONGEST = 300;

/** Nothing but a completion keyword, or "never mind" and its like, among pleasantries. */
export function isBareKeyword(own: string, completionKeywords: string[]): boolean {
  if (own.trim().length > LONGEST) return false;
  const said = sentences(own.replace(ADDRESSEE, (word) => (isName(word) ? "" : word)));
  const text = said.map((sentence) => sentence.text).join(" ");
  if (text.includes("?")) return false;
  const keywords = literals(completionKeywords);
  const thanksSettle = completionKeywords.some((keyword) => /^thank(?:s| you)$/.test(fold(keyword)));
  const enders = [keywords, dismissal, ...(thanksSettle ? [thanks, thanksElsewhere] : [])];
  // Sentences have lost their emoji, and a keyword may be one.
  const written = fold(own.replace(/@[\w-]+/g, ""));
  if (!keywords.test(written) && !enders.some((ender) => ender.test(text))) return false;
  const known = [dismissal, thanksElsewhere, keywords, thanks, courtesy, courtesyElsewhere];
  return !/[\p{L}\p{N}]/u.test(known.reduce((rest, words) => words.removeFrom(rest), text));
}

function isName(word: string): boolean {
  return !noName.test(fold(word)) && !platform.test(fold(word)) && !objectsInEnglish(sentences(word));
}
