import { belowSignatureLine, ownWords } from "../markdown/own-words.ts";
import { fold, literals } from "../phrases.ts";
import { isSettledInEnglish, objectsInEnglish } from "./english-clauses.ts";
import { ADDRESSEE, courtesy, noName, thanks } from "./languages/english-courtesy.ts";
import { dismissal } from "./languages/english-cues.ts";
import * as person from "./languages/english-person.ts";
import {
  courtesyElsewhere,
  isSettledElsewhere,
  objectsElsewhere,
  thanksElsewhere,
  wantsPersonElsewhere,
} from "./other-languages.ts";
import { type ReplyReading, SAYS_NOTHING } from "./reading.ts";
import { type Sentence, sentences } from "./sentences.ts";

const LONGEST_COMMENT = 20_000;
const LONGEST_KEYWORD = 300;

/** The best guess where no model reads. Wording cannot tell a stranger's question to the project from other talk. */
export function guessReading(body: string, isByCreator: boolean, completionKeywords: string[]): ReplyReading {
  if (!isByCreator) return SAYS_NOTHING;
  const settles = isSettled(body, completionKeywords);
  return { ...SAYS_NOTHING, isSettled: settles, needsAnswer: !settles, wantsPerson: wantsPerson(body) };
}

/** Whether a comment by an issue's creator says that nothing more is needed. When unsure, it does not. */
export function isSettled(body: string, completionKeywords: string[]): boolean {
  if (body.length > LONGEST_COMMENT) return false;
  const own = ownWords(body);
  const said = sentences(own);
  const below = sentences(belowSignatureLine(body));
  if ([...said, ...below].some(asksForPerson) || objectsInEnglish(below) || objectsElsewhere(below))
    return false;
  if (isBareKeyword(own, completionKeywords)) return true;
  // A cue in one language settles nothing beside an objection in another.
  if (isSettledInEnglish(said)) return !objectsElsewhere(said);
  return !objectsInEnglish(said) && isSettledElsewhere(said);
}

/** A fixed form, which needs no model: the whole comment is a completion keyword, with pleasantries. */
export function isOnlyKeyword(body: string, completionKeywords: string[]): boolean {
  // Their own words must be no more than that, and so must the rest: a quote or a tail is for the model to judge.
  return isBareKeyword(body, completionKeywords) && isBareKeyword(ownWords(body), completionKeywords);
}

export function wantsPerson(body: string): boolean {
  if (body.length > LONGEST_COMMENT) return false;
  return sentences(`${ownWords(body)}\n${belowSignatureLine(body)}`).some(asksForPerson);
}

function asksForPerson(sentence: Sentence): boolean {
  const found = person.wantsPerson.around(sentence.text);
  return (found !== undefined && !person.refusal.test(found.before)) || wantsPersonElsewhere(sentence);
}

/** Nothing but a completion keyword, or "never mind" and its like, among pleasantries. */
function isBareKeyword(own: string, completionKeywords: string[]): boolean {
  if (own.trim().length > LONGEST_KEYWORD) return false;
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
  return !noName.test(fold(word)) && !objectsInEnglish(sentences(word));
}
