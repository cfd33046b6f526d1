import { clip } from "../../text/words.ts";
import { objectsInEnglish, settledInEnglish } from "./english-clauses.ts";
import * as cues from "./languages/english-cues.ts";
import * as person from "./languages/english-person.ts";
import {
  courtesyElsewhere,
  objectsElsewhere,
  settledElsewhere,
  thanksElsewhere,
  wantsPersonElsewhere,
} from "./other-languages.ts";
import { ownWords, SHOWN } from "./own-words.ts";
import { fold, literals } from "./phrases.ts";
import { type Sentence, sentences } from "./sentences.ts";

export type Reading = {
  says: "settled" | "wants-person" | "more";
  /** The author's words that decided it, still untrusted text. Empty for "more". */
  words: string;
};

const LONGEST_COMMENT = 20_000;
const LONGEST_BARE_KEYWORD = 300;
const MORE: Reading = { says: "more", words: "" };

/** What one comment by an issue's creator says about the conversation. When unsure, it is "more". */
export function readReply(body: string, completionKeywords: string[]): Reading {
  if (body.length > LONGEST_COMMENT) return MORE;
  const own = ownWords(body);
  const said = sentences(own);
  const request = said.find((sentence) => wantsPersonInEnglish(sentence) || wantsPersonElsewhere(sentence));
  if (request) return reading("wants-person", request.written);
  if (isBareKeyword(said, completionKeywords)) return reading("settled", own);
  const cue = settledInEnglish(said) ?? (objectsInEnglish(said) ? undefined : settledElsewhere(said));
  return cue && !objectsElsewhere(said) ? reading("settled", cue.written) : MORE;
}

function reading(says: Reading["says"], words: string): Reading {
  return { says, words: clip(words.replaceAll(SHOWN, "…").replace(/\s+/g, " ").trim(), 120) };
}

function wantsPersonInEnglish({ text }: Sentence): boolean {
  const found = person.wantsPerson.around(text);
  return found !== undefined && !person.refusal.isIn(found.before);
}

/** Nothing but a completion keyword, or "never mind" and its like, among pleasantries. */
function isBareKeyword(said: Sentence[], completionKeywords: string[]): boolean {
  const text = said.map((sentence) => sentence.text).join(" ");
  if (text.length > LONGEST_BARE_KEYWORD || text.includes("?")) return false;
  const keywords = literals(completionKeywords);
  const thanks = [thanksElsewhere, cues.thanks];
  const thanksSettle = completionKeywords.some((keyword) => /^thank(?:s| you)$/.test(fold(keyword)));
  const enders = [keywords, cues.dismissal, ...(thanksSettle ? thanks : [])];
  // Sentences have lost their emoji, and a keyword may be one.
  const written = fold(said.map((sentence) => sentence.written.replace(/@[\w-]+/g, "")).join(" "));
  if (!keywords.isIn(written) && !enders.some((ender) => ender.isIn(text))) return false;
  const known = [cues.dismissal, thanksElsewhere, keywords, cues.thanks, cues.courtesy, courtesyElsewhere];
  return !/[\p{L}\p{N}]/u.test(known.reduce((rest, words) => words.removeFrom(rest), text));
}
