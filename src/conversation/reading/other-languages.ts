import { asian } from "./languages/asian.ts";
import { european } from "./languages/european.ts";
import { phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

const ALL = [...european, ...asian];
const LANGUAGES = ALL.map((language) => ({
  settled: phrases(language.settled),
  thanks: phrases(language.thanks),
  doubt: phrases(language.doubt),
  wantsPerson: phrases(language.wantsPerson),
  refusal: phrases(`(?:${language.not})(?: \\S+){0,2} ?$`),
}));
/** Word lists know less than the English rules do, so they judge short comments only. */
const LONGEST = 300;

export const thanksElsewhere = phrases(...ALL.map((language) => language.thanks));
export const courtesyElsewhere = phrases(...ALL.map((language) => language.courtesy));

export function settledElsewhere(said: Sentence[]): Sentence | undefined {
  const whole = said.map(({ text }) => text).join(" ");
  if (whole.length > LONGEST || whole.includes("?")) return undefined;
  return said.find(({ text }) => LANGUAGES.some(({ settled }) => settled.isIn(text)));
}

/** One language's "but" is another's ordinary word, so only a language that shows itself may object. */
export function objectsElsewhere(said: Sentence[]): boolean {
  return LANGUAGES.some(
    ({ settled, thanks, doubt }) =>
      said.some(({ text }) => settled.isIn(text) || thanks.isIn(text)) &&
      said.some(({ text }) => doubt.isIn(settled.removeFrom(text))),
  );
}

export function wantsPersonElsewhere({ text }: Sentence): boolean {
  return LANGUAGES.some(({ wantsPerson, refusal }) => {
    const found = wantsPerson.around(text);
    return found !== undefined && !refusal.isIn(found.before);
  });
}
