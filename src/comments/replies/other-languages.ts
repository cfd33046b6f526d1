import { phrases } from "../phrases.ts";
import { asian } from "./languages/asian.ts";
import { english, perhapsEnglish } from "./languages/english-doubts.ts";
import { european } from "./languages/european.ts";
import type { Sentence } from "./sentences.ts";

const ALL = [...european, ...asian];
const LANGUAGES = ALL.map((language) => ({
  settled: phrases(language.settled),
  thanks: phrases(language.thanks),
  harmless: phrases(language.settled, ...(language.aside ? [language.aside] : [])),
  doubt: phrases(language.doubt),
  wantsPerson: phrases(language.wantsPerson),
  refusal: phrases(`(?:${language.not})(?: \\S+){0,2} ?$`),
}));
/** Word lists know less than the English rules do, so they judge short comments only. */
const LONGEST = 300;
const NOT_LATIN = /[\u0370-\u1DFF\u3040-\uD7AF]/;
const FIVE_WORDS = /(?:^| )(?:[a-z']{1,30} ){4}[a-z]/;
const SIX_OTHER_LETTERS = new RegExp(`(?:${NOT_LATIN.source} ?){6}`);

export const thanksElsewhere = phrases(...ALL.map((language) => language.thanks));
export const courtesyElsewhere = phrases(...ALL.map((language) => language.courtesy));

export function isSettledElsewhere(said: Sentence[]): boolean {
  const whole = said.map(({ text }) => text).join(" ");
  if (whole.length > LONGEST || whole.includes("?")) return false;
  const hasCue = ({ text }: Sentence) => LANGUAGES.some(({ settled }) => settled.test(text));
  return said.filter(mayBeForeign).some(hasCue) && !objectsInItsLanguage(said);
}

/** One language's "but" is another's ordinary word, so only a language that shows itself may object. */
function objectsInItsLanguage(said: Sentence[]): boolean {
  return LANGUAGES.some(
    ({ settled, thanks, harmless, doubt }) =>
      said.some(({ text }) => settled.test(text) || thanks.test(text)) &&
      said.some(({ text }) => doubt.test(harmless.removeFrom(text))),
  );
}

/** For a comment whose cue is in English: a doubt in any other language counts, and so does what none can read. */
export function objectsElsewhere(said: Sentence[]): boolean {
  return said.flatMap(foreignClauses).some((clause) => {
    const unread = LANGUAGES.reduce((rest, { harmless }) => harmless.removeFrom(rest), clause);
    const rest = courtesyElsewhere.removeFrom(thanksElsewhere.removeFrom(unread));
    return isUnreadThought(rest) || LANGUAGES.some(({ doubt }) => doubt.test(rest));
  });
}

function isUnreadThought(words: string): boolean {
  return SIX_OTHER_LETTERS.test(words) || (FIVE_WORDS.test(words) && !perhapsEnglish.test(words));
}

export function wantsPersonElsewhere(sentence: Sentence): boolean {
  if (!mayBeForeign(sentence)) return false;
  return LANGUAGES.some(({ wantsPerson, refusal }) => {
    const found = wantsPerson.around(sentence.text);
    return found !== undefined && !refusal.test(found.before);
  });
}

/** A pattern is compiled when it is first tried, so plain English is spared the cost of the others. */
function mayBeForeign(sentence: Sentence): boolean {
  return foreignClauses(sentence).length > 0;
}

function foreignClauses({ text }: Sentence): string[] {
  return text.split(/[,;()]| - /).filter((clause) => NOT_LATIN.test(clause) || !english.test(clause));
}
