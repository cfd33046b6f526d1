import { ANYTHING_SHOWN } from "../markdown/own-words.ts";
import { fold, spelledOut } from "../phrases.ts";

export type Sentence = {
  written: string;
  /** Folded, with English short forms spelled out, no emoji or mentions, and `_shown_` for what is shown. */
  text: string;
};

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
  return spelledOut(bare).replace(/ +/g, " ").trim();
}
