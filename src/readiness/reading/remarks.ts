import { type Act, actsOf, isTickedOff, stanceOf } from "./acts.ts";
import { commandAct } from "./commands.ts";
import type { Scoped } from "./sections.ts";
import { LOGGED_ERROR } from "./wording/faults.ts";
import { foreignStance } from "./wording/languages.ts";
import { normalise } from "./wording/phrases.ts";
import { OPTIONAL } from "./wording/stances.ts";

/** One thing that a comment does, with the sentence that does it. */
export type Remark = { act: Act; words: string; passage: Scoped };

/** Longer runs are read in pieces, which bounds the work of every pattern. */
const PIECE = /.{1,600}(?: |$)|.{1,600}/g;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.|^\d\.) (?=\S)|(?<=[。！？])(?![。！？])/;
const NOTHING =
  /^\W*(?:none|n\/a|nothing|no\b(?: [\w-]+){0,3} (?:issues?|blockers?|concerns?|problems?|bugs?|findings?|found|identified|detected|vulnerabilities|changes)|0\b|all\b.*\b(?:resolved|addressed|fixed|pass))|^\W*$/;
/** Workflow reports put a step's outcome in backticks, in a heading or a table. */
const STATUS_IN_CODE = /`(failure|failed|error)`(?=\W*$)/i;
const STILL_OPEN = /\bstill\b|\bnot (?:yet |been )*(?:fixed|addressed|resolved)|\bunresolved/i;
const NEW_SUBJECT = /^(?:also|but|however|more importantly|separately)\b/;
const OUTRANKS_NITS = new Set<Act>(["hold", "rejection", "condition", "approval", "waiver"]);
const SPARES = new Set<Act>(["approval", "waiver", "optional"]);

export function remarksIn(passage: Scoped): Remark[] {
  if (passage.kind === "suggestion" || passage.kind === "log") return codeRemarks(passage);
  const command = commandAct(passage);
  if (command) return [{ act: command, words: passage.text, passage }];
  const remarks = sentenceRemarks(passage);
  if (passage.scope === "settled") return passage.fold > 0 ? [] : remarks.filter(isPresentWord);
  return isGraded(passage, remarks) ? [{ act: "graded", words: passage.text, passage }, ...remarks] : remarks;
}

/** Under "Previous review", only a verdict and what is said to be still open count. */
function isPresentWord({ act, passage }: Remark): boolean {
  return STILL_OPEN.test(passage.text) || (OUTRANKS_NITS.has(act) && passage.kind === "prose");
}

function sentenceRemarks(passage: Scoped): Remark[] {
  const remarks: Remark[] = [];
  let isNit = false;
  for (const [index, words] of sentencesOf(passage.text).entries()) {
    const said = normalise(isStatusLine(passage) ? words.replace(STATUS_IN_CODE, ": $1") : words);
    const acts = [foreignStance(words) ?? [], passage.isTitle ? (stanceOf(said) ?? []) : actsOf(said)].flat();
    // "Nit:" covers the rest of its paragraph, up to a change of subject.
    if (index === 0) isNit = acts[0] === "optional" && said.search(OPTIONAL) < 12;
    else if (NEW_SUBJECT.test(said)) isNit = false;
    for (const act of acts) {
      remarks.push({
        act: isNit && !OUTRANKS_NITS.has(act) ? "optional" : inContext(act, said, passage),
        words,
        passage,
      });
    }
  }
  return isOwnedUpTo(remarks) ? remarks.slice(-1) : remarks;
}

function isStatusLine({ kind, text }: Scoped): boolean {
  return kind !== "prose" || /\b(?:state|status|result)\W+`/.test(text);
}

function inContext(act: Act, said: string, { kind, scope, titles }: Scoped): Act {
  // "Not blocking" on one entry of a list speaks for that entry alone.
  if (act === "waiver" && kind === "item" && !/\bno(?:thing|ne)?\b/.test(said)) return "optional";
  if (scope !== "optional" || OUTRANKS_NITS.has(act)) return act;
  // People file real faults under "Suggestions" out of politeness, but not under "Nits".
  const isFault = act === "grave" || act === "failure" || act === "defect" || act === "firm-request";
  return isFault && !titles.some(({ text }) => /nit|minor|optional|block/i.test(text)) ? "worry" : "optional";
}

/** "That was a bug. Pushed a fix." */
function isOwnedUpTo(remarks: Remark[]): boolean {
  const last = remarks.at(-1);
  const isRepair =
    last?.act === "progress" &&
    /^(?:I(?:'ve| have)? )?(?:fixed|pushed a fix|addressed|done)\b/i.test(last.words);
  return isRepair && remarks.every(({ act }) => !OUTRANKS_NITS.has(act) && !act.endsWith("request"));
}

function sentencesOf(text: string): string[] {
  const sentences = text.split(SENTENCE_END).flatMap((sentence) => sentence.match(PIECE) ?? []);
  // Saying a thing twice adds nothing, and a flood of one sentence then costs no more than one.
  return [...new Set(sentences)];
}

function codeRemarks(passage: Scoped): Remark[] {
  if (passage.fold > 0 || passage.scope === "optional" || passage.scope === "settled") return [];
  if (passage.kind === "suggestion")
    return [{ act: "request", words: "Apply the suggested change.", passage }];
  const line = passage.text.split("\n").find((logged) => LOGGED_ERROR.test(logged.slice(0, 300)));
  return line ? [{ act: "defect", words: line.trim(), passage }] : [];
}

/** Whether it is an entry of a section such as "Must fix". */
function isGraded(passage: Scoped, remarks: Remark[]): boolean {
  if (passage.scope !== "blocking" || passage.isTitle || remarks.some(({ act }) => SPARES.has(act)))
    return false;
  const said = normalise(passage.text.slice(0, 400));
  return !(NOTHING.test(said) && !/[\u0370-\u1FFF\u3040-\uD7AF]/.test(passage.text)) && !isTickedOff(said);
}
