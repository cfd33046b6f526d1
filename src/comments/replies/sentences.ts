import { ANYTHING_SHOWN } from "./own-words.ts";
import { fold } from "./phrases.ts";

export type Sentence = {
  written: string;
  /** Folded, with English short forms spelled out, no emoji or mentions, and `_shown_` for what is shown. */
  text: string;
};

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
const FROWN = /[👎❌😕😞😢😭😡😠🙁☹🤔🙄😒]|:(?:-1|x|confused|cry|thinking|disappointed|thumbsdown):|:-?\(/gu;
const DECORATION = /(?<!\w)@[\w/-]+(?:\[bot\])?|(?<!\w):[\w+-]{1,30}:|[:;]-?[)dp](?!\w)|<3/g;

export function sentences(text: string): Sentence[] {
  return text
    .split(/\n|(?<=[.!?]) |(?<=[。！？؟।])/)
    .map((written) => ({ written: written.trim(), text: plain(written) }))
    .filter((sentence) => sentence.written !== "");
}

function plain(written: string): string {
  const bare = fold(written)
    .replace(ANYTHING_SHOWN, " _shown_ ")
    .replace(FROWN, ", unfortunately,")
    .replace(DECORATION, " ")
    .replace(/\p{Extended_Pictographic}|\p{Emoji_Modifier}|\uFE0F|\u200D/gu, " ");
  return SPELLED_OUT.reduce((text, [short, long]) => text.replace(short, long), bare)
    .replace(/ +/g, " ")
    .trim();
}
