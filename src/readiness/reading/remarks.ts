import { type Act, actsOf, isTickedOff, stanceOf } from "./acts.ts";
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
const OUTRANKS_NITS = new Set<Act>(["hold", "rejection", "condition", "approval", "waiver"]);
const SPARES = new Set<Act>(["approval", "waiver", "optional"]);

export function remarksIn(passage: Scoped): Remark[] {
  if (passage.kind === "suggestion" || passage.kind === "log") return codeRemarks(passage);
  const remarks = sentenceRemarks(passage);
  // Under "Previous review", only what is said to be still open is the writer's present word.
  if (passage.scope === "settled") {
    const isOpen = /\bstill\b|\bnot (?:yet |been )*(?:fixed|addressed|resolved)|\bunresolved/i.test(
      passage.text,
    );
    return passage.fold > 0
      ? []
      : remarks.filter(({ act }) => isOpen || (OUTRANKS_NITS.has(act) && passage.kind === "prose"));
  }
  return isGraded(passage, remarks) ? [{ act: "graded", words: passage.text, passage }, ...remarks] : remarks;
}

function sentenceRemarks(passage: Scoped): Remark[] {
  const remarks: Remark[] = [];
  let isOptional = passage.scope === "optional";
  for (const [index, words] of sentencesOf(passage.text).entries()) {
    const said = normalise(
      passage.kind === "heading" || passage.kind === "row"
        ? words.replace(/`(failure|failed)`/, ": $1")
        : words,
    );
    const acts = [foreignStance(words) ?? [], passage.isTitle ? (stanceOf(said) ?? []) : actsOf(said)].flat();
    // "Nit:" covers the rest of its paragraph, up to a change of subject.
    if (index === 0) isOptional ||= acts[0] === "optional" && said.search(OPTIONAL) < 12;
    else if (/^(?:also|but|however|more importantly|separately)\b/.test(said))
      isOptional = passage.scope === "optional";
    for (const act of acts) {
      const isNit = isOptional
        ? !OUTRANKS_NITS.has(act)
        : act === "waiver" && passage.kind === "item" && !/\bno(?:thing|ne)?\b/.test(said);
      remarks.push({ act: isNit ? "optional" : act, words, passage });
    }
  }
  return isOwnedUpTo(remarks) ? remarks.slice(-1) : remarks;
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
