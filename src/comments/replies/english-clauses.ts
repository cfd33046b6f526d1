import { SHOWN_FAILURE } from "../markdown/own-words.ts";
import { leaveTaking } from "./languages/english-courtesy.ts";
import * as cues from "./languages/english-cues.ts";
import * as doubts from "./languages/english-doubts.ts";
import type { Sentence } from "./sentences.ts";

/** The ways of saying that it is settled, strongest first. */
const CUES = [
  ["closing", cues.closing],
  ["verdict", cues.verdict],
  ["success", cues.success],
] as const;
type Cue = (typeof CUES)[number][0];

/** What counts against a cue, strongest first. */
type Objection =
  /** Something is asked for, or said outright to go on. */
  | "open"
  /** The author plans or wishes for more, or a cue is denied, limited or put under a condition. */
  | "unfinished"
  /** Something seems wrong, which may also be the story of what was wrong. */
  | "symptom"
  /** A "but", a "not" or a "should". */
  | "reservation"
  /** Any other news, which may be an explanation or the next problem. */
  | "remark";

type Kind = Cue | Objection | "neutral";

const UNFINISHED: Kind[] = ["open", "unfinished"];
const TROUBLED: Kind[] = [...UNFINISHED, "symptom"];
const RESERVED: Kind[] = [...TROUBLED, "reservation"];

const BREAK = new RegExp(
  `[,;()[\\]—–]|[:.!](?!\\w)| -+(?: |$)| (?=(?:${doubts.CONTRAST}|and|so(?! much| far| quick| fast)|because|(?:since|as) (?:i|it|this|we|there))\\b)`,
);

/** Whether it says in English that nothing more is needed, and nothing outweighs that. */
export function isSettledInEnglish(said: Sentence[]): boolean {
  const kinds = said.flatMap((sentence, index) => clausesOf(sentence, said[index - 1]));
  // What outweighs a cue goes by where it stands: people tell the story first and the outcome last.
  const stands = (cue: Cue, before: Kind[], after: Kind[]) => {
    const at = kinds.lastIndexOf(cue);
    return at >= 0 && !kinds.some((kind, index) => (index < at ? before : after).includes(kind));
  };
  const lastWords = said.at(-1)?.text.split(/[,:;] /) ?? [];
  const afterSuccess: Kind[] = leaveTaking.test(lastWords.at(-1) ?? "") ? RESERVED : [...RESERVED, "remark"];
  // The more an author goes on, the likelier it is that something in it needs an answer.
  return (
    stands("closing", [], ["open"]) ||
    (kinds.length <= 40 && stands("verdict", UNFINISHED, RESERVED)) ||
    (kinds.length <= 24 && stands("success", TROUBLED, afterSuccess))
  );
}

/** For a comment whose cue is in another language, or is a bare keyword. */
export function objectsInEnglish(said: Sentence[]): boolean {
  const objections = [doubts.trouble, doubts.request, doubts.pending, doubts.contrast, doubts.symptom];
  return said.some(
    ({ text, written }) => written === SHOWN_FAILURE || objections.some((it) => it.test(text)),
  );
}

/** What each clause of a sentence says for or against the matter being settled. */
function clausesOf(sentence: Sentence, previous: Sentence | undefined): Kind[] {
  // A colon says what a log is for, as in "it now reports the mistake:". Without one, the log speaks.
  if (sentence.written === SHOWN_FAILURE) return [previous?.text.endsWith(":") ? "remark" : "symptom"];
  const text = doubts.aside.removeFrom(sentence.text.replaceAll("go ahead and ", "just "));
  if (text.includes("?")) return ["open"];
  const isHedged = doubts.conditional.test(text) || doubts.setting.test(text);
  const closesLater = isHedged && doubts.postponed.test(text);
  const isWorkaround = doubts.workaround.test(text);
  return text
    .split(BREAK)
    .map((clause) => clause.trim())
    .filter((clause) => clause !== "")
    .map(kindOf)
    .map((kind) => (isWorkaround && (kind === "verdict" || kind === "success") ? "remark" : kind))
    .map((kind) => (isHedged ? underCondition(kind, closesLater) : kind));
}

/** A cue under a condition asserts nothing. */
function underCondition(kind: Kind, closesLater: boolean): Kind {
  if (kind === "verdict" || kind === "success" || (kind === "closing" && closesLater)) return "unfinished";
  return kind === "neutral" ? "remark" : kind;
}

function kindOf(clause: string): Kind {
  const core = clause.replace(cues.OPENER, "");
  for (const [cue, words] of CUES) {
    const found = words.around(core);
    if (!found) continue;
    if (doubts.unasserted.test(found.before)) return complaint(core, clause) ?? unasserted(cue, core);
    if (cue === "closing") return cue;
    const rest = `${found.before}_cue_${found.after}`;
    const isLimited = doubts.partial.test(clause) || (cue === "success" && doubts.former.test(clause));
    return complaint(rest, clause) ?? (isLimited || doubts.denial.test(rest) ? "unfinished" : cue);
  }
  return complaint(core, clause) ?? misgiving(core, clause) ?? "neutral";
}

/** "Not fixed" retracts, "did not work" may be history, and "maybe my mistake" does no harm. */
function unasserted(cue: Cue, core: string): Kind {
  if (doubts.setback.test(core)) return "reservation";
  return cue === "closing" || doubts.denial.test(core) ? "unfinished" : "neutral";
}

function complaint(words: string, clause: string): Objection | undefined {
  if (doubts.request.test(words)) return "open";
  if (doubts.trouble.test(words)) return /^(?:because|since|as) /.test(clause) ? "unfinished" : "open";
  if (doubts.pending.test(words)) return "unfinished";
  return doubts.symptom.test(words) ? "symptom" : undefined;
}

function misgiving(core: string, clause: string): Objection | undefined {
  const reservations = [doubts.contrast, doubts.setback, doubts.partial, doubts.denial];
  if (reservations.some((words) => words.test(clause))) return "reservation";
  const isHarmless = leaveTaking.test(clause) || (doubts.harmless.test(core) && !doubts.former.test(core));
  return isHarmless ? undefined : "remark";
}
