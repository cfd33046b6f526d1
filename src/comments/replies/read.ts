import { clip } from "../../text/words.ts";
import { ANYTHING_SHOWN, ownWords } from "../markdown/own-words.ts";
import { fold, literals } from "../phrases.ts";
import { objectsInEnglish, settledInEnglish } from "./english-weighing.ts";
import { ADDRESSEE, courtesy, noName, platform, thanks } from "./languages/english-courtesy.ts";
import { dismissal } from "./languages/english-cues.ts";
import * as person from "./languages/english-person.ts";
import {
  courtesyElsewhere,
  objectsElsewhere,
  settledElsewhere,
  thanksElsewhere,
  wantsPersonElsewhere,
} from "./other-languages.ts";
import { type Sentence, sentences } from "./sentences.ts";

export type Reading = {
  says: "settled" | "wants-person" | "more";
  /** The author's words that decided it, still untrusted text. Empty for "more". */
  words: string;
};

const LONGEST_COMMENT = 20_000;
const LONGEST_KEYWORD = 300;
const MORE: Reading = { says: "more", words: "" };

/** What one comment by an issue's creator says about the conversation. When unsure, it is "more". */
export function readReply(body: string, completionKeywords: string[]): Reading {
  if (body.length > LONGEST_COMMENT) return MORE;
  const own = ownWords(body);
  const said = sentences(own);
  const request = said.find(asksForPerson);
  if (request) return reading("wants-person", request.written);
  if (isBareKeyword(own, completionKeywords)) return reading("settled", own);
  const cue = settlingSentence(said);
  return cue ? reading("settled", cue.written) : MORE;
}

/** Whether `readReply` would say "wants-person", for less than half the work. */
export function wantsPerson(body: string): boolean {
  return body.length <= LONGEST_COMMENT && sentences(ownWords(body)).some(asksForPerson);
}

function asksForPerson(sentence: Sentence): boolean {
  const found = person.wantsPerson.around(sentence.text);
  return (found !== undefined && !person.refusal.test(found.before)) || wantsPersonElsewhere(sentence);
}

/** A cue in one language settles nothing beside an objection in another. */
function settlingSentence(said: Sentence[]): Sentence | undefined {
  const inEnglish = settledInEnglish(said);
  if (inEnglish) return objectsElsewhere(said) ? undefined : inEnglish;
  return objectsInEnglish(said) ? undefined : settledElsewhere(said);
}

function reading(says: Reading["says"], words: string): Reading {
  return { says, words: clip(words.replace(ANYTHING_SHOWN, "…").replace(/\s+/g, " ").trim(), 120) };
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
  return !noName.test(fold(word)) && !platform.test(fold(word)) && !objectsInEnglish(sentences(word));
}
