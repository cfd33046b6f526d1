import { SHOWN, SHOWN_FAILURE } from "../markdown/own-words.ts";
import { type Clause, type Cue, clausesOf, type Kind, type Objection } from "./english-clauses.ts";
import { leaveTaking } from "./languages/english-courtesy.ts";
import { ownMistake } from "./languages/english-cues.ts";
import * as doubts from "./languages/english-doubts.ts";
import type { Sentence } from "./sentences.ts";

type Rule = {
  cue: Cue;
  /** What outweighs the cue, by where it stands. People tell the story first and the outcome last. */
  before: Kind[];
  after: Kind[];
  /** The more an author goes on, the likelier it is that something in it needs an answer. */
  mostClauses: number;
  needs?: (said: Sentence[]) => boolean;
};

const UNFINISHED: Objection[] = ["open", "pending", "retraction"];
const TROUBLED: Objection[] = [...UNFINISHED, "symptom"];
const RESERVED: Objection[] = [...TROUBLED, "reservation"];
const ANY: Objection[] = [...RESERVED, "remark"];

const RULES: Rule[] = [
  { cue: "closing", before: [], after: ["open"], mostClauses: Number.POSITIVE_INFINITY },
  { cue: "verdict", before: UNFINISHED, after: RESERVED, mostClauses: 40 },
  { cue: "success", before: TROUBLED, after: ANY, mostClauses: 24 },
  { cue: "success", before: TROUBLED, after: RESERVED, mostClauses: 24, needs: endsInLeaveTaking },
  { cue: "content", before: RESERVED, after: ANY, mostClauses: 14, needs: backsAWeakCue },
];

/** The sentence that says in English that nothing more is needed, if nothing outweighs it. */
export function settledInEnglish(said: Sentence[]): Sentence | undefined {
  const clauses = said.flatMap(
    (sentence, index) => failureLog(sentence, said[index - 1]) ?? clausesOf(sentence),
  );
  const kinds = clauses.map(({ kind }) => kind);
  const rule = RULES.find((rule) => stands(rule, kinds) && (rule.needs?.(said) ?? true));
  return rule && clauses[kinds.lastIndexOf(rule.cue)]?.sentence;
}

/** For a comment whose cue is in another language, or is a bare keyword. */
export function objectsInEnglish(said: Sentence[]): boolean {
  const objections = [doubts.trouble, doubts.request, doubts.pending, doubts.contrast, doubts.symptom];
  return said.some(
    ({ text, written }) => written === SHOWN_FAILURE || objections.some((it) => it.test(text)),
  );
}

function stands({ cue, before, after, mostClauses }: Rule, kinds: Kind[]): boolean {
  const at = kinds.lastIndexOf(cue);
  if (at < 0 || kinds.length > mostClauses) return false;
  return !kinds.some((kind, index) => (index < at ? before : after).includes(kind));
}

/** A colon says what a log is for, as in "it now reports the mistake:". Without one, the log speaks. */
function failureLog(sentence: Sentence, previous: Sentence | undefined): Clause[] | undefined {
  if (sentence.written !== SHOWN_FAILURE) return undefined;
  return [{ kind: previous?.text.endsWith(":") ? "remark" : "symptom", sentence }];
}

function endsInLeaveTaking(said: Sentence[]): boolean {
  const lastWords = said
    .at(-1)
    ?.text.split(/[,:;] /)
    .at(-1);
  return leaveTaking.test(lastWords ?? "");
}

/** Thanks, an apology or an owned mistake, and no log or picture for someone to look at. */
function backsAWeakCue(said: Sentence[]): boolean {
  const hasBacking = said.some(({ text }) => leaveTaking.test(text) || ownMistake.test(text));
  return hasBacking && !said.some(({ written }) => written === SHOWN || written === SHOWN_FAILURE);
}
