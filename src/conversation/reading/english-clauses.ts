import * as cues from "./languages/english-cues.ts";
import * as doubts from "./languages/english-doubts.ts";
import { type Phrases, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

type Kind =
  /** The cues, from the strongest way of saying that it is settled to the weakest. */
  | "closing"
  | "resolved"
  | "content"
  /** Something is asked for, or said outright to go on. */
  | "open"
  /** Something seems wrong or undecided, which may also be a reason for closing. */
  | "doubt"
  /** Counts against a cue only when it comes after it. */
  | "reservation"
  | "neutral";
type Clause = { kind: Kind; sentence: Sentence };

const CUES: [Kind, Phrases][] = [
  ["closing", cues.closing],
  ["resolved", cues.resolved],
  ["content", cues.content],
];
const CONTRAST = phrases(doubts.contrast);
const LINK = /^(?:but|however|yet|and|so|then|because|since|as) /;
const BREAK = new RegExp(
  `[,;()—–]|[:.!](?!\\w)| -+(?: |$)| (?=(?:${doubts.contrast}|and|so(?! much)|because|(?:since|as) (?:i|it|this|we|there))\\b)`,
);
/** The more an author goes on, the likelier it is that something in it needs an answer. */
const MOST_CLAUSES = { resolved: 24, content: 10 };

/** The sentence that says in English that nothing more is needed, if nothing takes that back. */
export function settledInEnglish(said: Sentence[]): Sentence | undefined {
  const clauses = said.flatMap(clausesOf);
  const last = (kind: Kind) => clauses.findLastIndex((clause) => clause.kind === kind);
  if (last("closing") > last("open")) return clauses[last("closing")]?.sentence;
  if (last("open") >= 0 || last("doubt") >= 0) return undefined;
  if (last("resolved") > last("reservation") && clauses.length <= MOST_CLAUSES.resolved) {
    return clauses[last("resolved")]?.sentence;
  }
  const isContent = last("reservation") < 0 && clauses.length <= MOST_CLAUSES.content && backsAWeakCue(said);
  return isContent ? clauses[last("content")]?.sentence : undefined;
}

/** For a comment whose cue is in another language. */
export function objectsInEnglish(said: Sentence[]): boolean {
  return said.some(({ text }) => [doubts.trouble, doubts.waiting, CONTRAST].some((it) => it.isIn(text)));
}

/** Thanks or an owned mistake, and no log or picture for someone to look at. */
function backsAWeakCue(said: Sentence[]): boolean {
  const isBacked = said.some(({ text }) => cues.thanks.isIn(text) || cues.ownMistake.isIn(text));
  return isBacked && !said.some(({ text }) => text === "_shown_");
}

function clausesOf(sentence: Sentence): Clause[] {
  const text = doubts.aside.removeFrom(sentence.text.replaceAll("go ahead and ", "just "));
  if (text.includes("?")) return [{ kind: "open", sentence }];
  const isHedged = (doubts.conditional.isIn(text) && !doubts.offer.isIn(text)) || doubts.setting.isIn(text);
  const closesLater = doubts.postponed.isIn(text);
  return text
    .split(BREAK)
    .map((clause) => clause.trim())
    .filter((clause) => clause !== "")
    .map((clause) => {
      const kind = kindOf(clause);
      return { kind: isHedged ? underCondition(kind, closesLater) : kind, sentence };
    });
}

/** A cue under a condition asserts nothing. */
function underCondition(kind: Kind, closesLater: boolean): Kind {
  if (kind === "closing") return closesLater ? "doubt" : kind;
  if (kind === "resolved") return "doubt";
  return kind === "neutral" || kind === "content" ? "reservation" : kind;
}

function kindOf(clause: string): Kind {
  const core = clause.replace(LINK, "");
  for (const [kind, cue] of CUES) {
    const found = cue.around(core);
    if (!found) continue;
    if (doubts.unasserted.isIn(found.before)) {
      return objection(core, clause) ?? unassertedKind(kind, core);
    }
    if (kind === "closing") return kind;
    const rest = `${found.before}_cue_${found.after}`;
    const isLimited = doubts.limited.isIn(core) && !(kind === "content" && doubts.cause.isIn(clause));
    return objection(rest, clause) ?? (isLimited || doubts.denial.isIn(rest) ? "doubt" : kind);
  }
  return objection(core, clause) ?? (isReservation(core, clause) ? "reservation" : "neutral");
}

/** "Not fixed" is a doubt, "did not work" may be history, and "maybe my mistake" does no harm. */
function unassertedKind(cue: Kind, core: string): Kind {
  if (doubts.setback.isIn(core)) return "reservation";
  return cue === "closing" || doubts.denial.isIn(core) ? "doubt" : "neutral";
}

function objection(words: string, clause: string): Kind | undefined {
  if (doubts.waiting.isIn(words)) return "open";
  if (doubts.trouble.isIn(words)) return /^(?:because|since|as) /.test(clause) ? "doubt" : "open";
  return doubts.symptom.isIn(words) && !doubts.cause.isIn(clause) ? "doubt" : undefined;
}

function isReservation(core: string, clause: string): boolean {
  if (doubts.cause.isIn(clause)) return false;
  if ([CONTRAST, doubts.setback, doubts.limited, doubts.denial].some((words) => words.isIn(clause)))
    return true;
  return doubts.statement.isIn(core) && !doubts.praise.isIn(core);
}
