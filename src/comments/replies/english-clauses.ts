import type { Phrases } from "../phrases.ts";
import { leaveTaking, platform } from "./languages/english-courtesy.ts";
import * as cues from "./languages/english-cues.ts";
import * as doubts from "./languages/english-doubts.ts";
import type { Sentence } from "./sentences.ts";

/** The ways of saying that it is settled, strongest first. */
export type Cue = "closing" | "verdict" | "success" | "content";

/** What counts against a cue, strongest first. */
export type Objection =
  /** Something is asked for, or said outright to go on. */
  | "open"
  /** The author plans or wishes for more. */
  | "pending"
  /** A cue is denied, limited or put under a condition. */
  | "retraction"
  /** Something seems wrong, which may also be the story of what was wrong. */
  | "symptom"
  /** A "but", a "not" or a "should". */
  | "reservation"
  /** Any other news, which may be an explanation or the next problem. */
  | "remark";

export type Kind = Cue | Objection | "neutral";
export type Clause = { kind: Kind; sentence: Sentence };

const CUES: [Cue, Phrases][] = [
  ["closing", cues.closing],
  ["verdict", cues.verdict],
  ["success", cues.success],
  ["content", cues.content],
];
const BREAK = new RegExp(
  `[,;()[\\]—–]|[:.!](?!\\w)| -+(?: |$)| (?=(?:${doubts.CONTRAST}|and|so(?! much| far| quick| fast)|because|(?:since|as) (?:i|it|this|we|there))\\b)`,
);
const EXCUSED_ELSEWHERE: Kind[] = ["symptom", "reservation", "remark"];

/** What each clause of a sentence says for or against the matter being settled. */
export function clausesOf(sentence: Sentence): Clause[] {
  const text = doubts.aside.removeFrom(sentence.text.replaceAll("go ahead and ", "just "));
  if (text.includes("?")) return [{ kind: "open", sentence }];
  const isHedged = (doubts.conditional.test(text) && !doubts.offer.test(text)) || doubts.setting.test(text);
  const closesLater = isHedged && doubts.postponed.test(text);
  const isWorkaround = doubts.workaround.test(text);
  const isElsewhere = doubts.elsewhere.test(text);
  return text
    .split(BREAK)
    .map((clause) => clause.trim())
    .filter((clause) => clause !== "")
    .map(kindOf)
    .map((kind) => (isWorkaround && (kind === "verdict" || kind === "success") ? "content" : kind))
    .map((kind) => (isElsewhere && EXCUSED_ELSEWHERE.includes(kind) ? "neutral" : kind))
    .map((kind) => ({ kind: isHedged ? underCondition(kind, closesLater) : kind, sentence }));
}

/** A cue under a condition asserts nothing. */
function underCondition(kind: Kind, closesLater: boolean): Kind {
  if (kind === "closing") return closesLater ? "retraction" : kind;
  if (kind === "verdict" || kind === "success") return "retraction";
  return kind === "neutral" || kind === "content" ? "remark" : kind;
}

function kindOf(clause: string): Kind {
  const core = clause.replace(cues.OPENER, "");
  for (const [cue, words] of CUES) {
    const found = words.around(core);
    if (!found) continue;
    if (doubts.unasserted.test(found.before)) return complaint(core, clause) ?? unasserted(cue, core);
    if (cue === "closing") return cue;
    const rest = `${found.before}_cue_${found.after}`;
    const isRetracted = isLimited(cue, clause) || doubts.denial.test(rest);
    return complaint(rest, clause) ?? (isRetracted ? "retraction" : cue);
  }
  return complaint(core, clause) ?? misgiving(core, clause) ?? "neutral";
}

function isLimited(cue: Cue, clause: string): boolean {
  if (cue === "verdict") return doubts.partial.test(clause);
  if (cue === "content" && doubts.cause.test(clause)) return false;
  const limits = [doubts.partial, doubts.former, ...(cue === "content" ? [platform] : [])];
  return limits.some((limit) => limit.test(clause));
}

/** "Not fixed" retracts, "did not work" may be history, and "maybe my mistake" does no harm. */
function unasserted(cue: Cue, core: string): Kind {
  if (doubts.setback.test(core)) return "reservation";
  return cue === "closing" || doubts.denial.test(core) ? "retraction" : "neutral";
}

function complaint(words: string, clause: string): Objection | undefined {
  if (doubts.request.test(words)) return "open";
  if (doubts.trouble.test(words)) return /^(?:because|since|as) /.test(clause) ? "retraction" : "open";
  if (doubts.pending.test(words)) return "pending";
  return doubts.symptom.test(words) && !doubts.cause.test(clause) ? "symptom" : undefined;
}

function misgiving(core: string, clause: string): Objection | undefined {
  if (doubts.cause.test(clause)) return undefined;
  const reservations = [doubts.contrast, doubts.setback, doubts.partial, doubts.denial];
  if (reservations.some((words) => words.test(clause))) return "reservation";
  const isHarmless = leaveTaking.test(clause) || (doubts.harmless.test(core) && !doubts.former.test(core));
  return isHarmless ? undefined : "remark";
}
