import * as english from "./languages/english.ts";
import { type Phrases, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

type Kind =
  /** From the strongest way of saying that it is settled to the weakest. */
  | "closing"
  | "resolved"
  | "content"
  /** Something is wrong, asked or undecided. */
  | "open"
  /** Counts against a cue only when it comes after it. */
  | "reservation"
  | "neutral";
type Clause = { kind: Kind; sentence: Sentence };

const CUES: [Kind, Phrases][] = [
  ["closing", english.closing],
  ["resolved", english.resolved],
  ["content", english.content],
];
const CONTRAST = phrases(english.contrast);
const LINK = /^(?:but|however|yet|and|so|then|because|since|as) /;
const BREAK = new RegExp(
  `[,;()—–]|[:.!](?!\\w)| -+ | (?=(?:${english.contrast}|and|so(?! much)|because)\\b)`,
);
/** The more an author goes on, the likelier it is that something in it needs an answer. */
const MOST_CLAUSES = { resolved: 16, content: 7 };

/** The sentence that says in English that nothing more is needed, if nothing takes that back. */
export function settledInEnglish(said: Sentence[]): Sentence | undefined {
  const clauses = said.flatMap(clausesOf);
  const last = (kind: Kind) => clauses.findLastIndex((clause) => clause.kind === kind);
  const objection = Math.max(last("open"), last("reservation"));
  if (last("closing") > objection) return clauses[last("closing")]?.sentence;
  if (last("open") >= 0) return undefined;
  if (last("resolved") > objection && clauses.length <= MOST_CLAUSES.resolved) {
    return clauses[last("resolved")]?.sentence;
  }
  const thanked = said.some(({ text }) => english.thanks.isIn(text));
  const shows = said.some(({ text }) => text === "_shown_");
  const isContent = objection < 0 && thanked && !shows && clauses.length <= MOST_CLAUSES.content;
  return isContent ? clauses[last("content")]?.sentence : undefined;
}

/** For a comment whose cue is in another language. */
export function objectsInEnglish(said: Sentence[]): boolean {
  return said.some(({ text }) => [english.trouble, english.waiting, CONTRAST].some((it) => it.isIn(text)));
}

function clausesOf(sentence: Sentence): Clause[] {
  const text = english.aside.removeFrom(sentence.text.replace(/go ahead and /g, ""));
  if (text.includes("?") || english.conditional.isIn(text)) return [{ kind: "open", sentence }];
  return text
    .split(BREAK)
    .map((clause) => clause.trim())
    .filter((clause) => clause !== "")
    .map((clause) => ({ kind: kindOf(clause), sentence }));
}

function kindOf(clause: string): Kind {
  const core = clause.replace(LINK, "");
  for (const [kind, cue] of CUES) {
    const found = cue.around(core);
    if (!found) continue;
    if (english.unasserted.isIn(found.before)) return "open";
    if (kind === "closing") return kind;
    const rest = `${found.before}_cue_${found.after}`;
    return english.limited.isIn(core) || isOpen(rest, clause) ? "open" : kind;
  }
  if (isOpen(core, clause)) return "open";
  const isReserved = CONTRAST.isIn(clause) || english.setback.isIn(core) || english.limited.isIn(core);
  return isReserved && !english.cause.isIn(clause) ? "reservation" : "neutral";
}

function isOpen(words: string, clause: string): boolean {
  if (english.waiting.isIn(words) || english.trouble.isIn(words)) return true;
  return english.symptom.isIn(words) && !english.cause.isIn(clause);
}
