import type { Scoped } from "./sections.ts";
import { affirms, asserts } from "./wording/assertion.ts";
import { DEFECT, DOUBT, FAILURE, GRAVE, LOGGED_ERROR, SEVERITY_TAG } from "./wording/faults.ts";
import { foreignStance } from "./wording/languages.ts";
import { has, normalise } from "./wording/phrases.ts";
import { FIRM_REQUEST, PROGRESS, REQUEST } from "./wording/requests.ts";
import {
  APPROVAL,
  AWAITS_CI,
  CONDITION,
  EXCUSE,
  HOLD,
  OPTIONAL,
  PROVISO,
  REJECTION,
  WAIVER,
  WITHDRAWAL,
} from "./wording/stances.ts";

/** What a sentence does. */
export type Act =
  | "hold"
  | "rejection"
  /** Names something that must happen before the merge. */
  | "condition"
  /** A finding that its writer graded as serious, by a tag or a heading. */
  | "graded"
  | "grave"
  | "failure"
  | "defect"
  | "firm-request"
  | "request"
  | "doubt"
  | "approval"
  /** Says that the comment's points do not block. */
  | "waiver"
  | "excuse"
  | "optional"
  | "progress";

export type Remark = { act: Act; words: string; passage: Scoped };

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|\d)\.) (?=\S)|(?<=[。！？])/;
const TURN = /[,;]? (?:but|however,?) |; /;
const NOTHING =
  /^\W*(?:none|n\/a|nothing|no\b(?: [\w-]+){0,3} (?:issues?|blockers?|concerns?|problems?|bugs?|findings?|found|identified|detected|vulnerabilities|changes)|0\b|all\b.*\b(?:resolved|addressed|fixed))/;
const SETTLED_ITEM =
  /^\W*÷|÷\W*$|^\W*(?:fixed|resolved|addressed|done)\b ?[:\])-]|[([:-] ?(?:÷ )?(?:now )?(?:fixed|resolved|addressed|done)(?: in \w+)?\W*$/;

export function remarksIn(passage: Scoped): Remark[] {
  const { kind, text, scope } = passage;
  const remark = (act: Act, words = text): Remark => ({ act, words, passage });
  if (scope === "settled") return [];
  if (kind === "suggestion")
    return scope === "optional" ? [] : [remark("request", "Apply the suggested change.")];
  if (kind === "log") return loggedError(passage);

  const remarks: Remark[] = [];
  let isOptional = scope === "optional";
  for (const sentence of text.split(SENTENCE_END)) {
    const said = normalise(sentence);
    const acts = [foreignStance(sentence) ?? [], actsOf(said, passage.isTitle)].flat();
    // "Nit:" covers the rest of its paragraph.
    isOptional ||= remarks.length === 0 && acts[0] === "optional" && said.search(OPTIONAL) < 12;
    for (const act of acts)
      remarks.push(remark(isOptional && !OUTRANKS_NITS.has(act) ? "optional" : act, sentence));
  }
  return isGraded(passage, remarks) ? [remark("graded"), ...remarks] : remarks;
}

const OUTRANKS_NITS = new Set<Act>(["hold", "rejection", "condition", "approval", "waiver"]);

function loggedError(passage: Scoped): Remark[] {
  if (passage.fold > 0 || passage.scope === "optional") return [];
  const line = passage.text.split("\n").find((logged) => LOGGED_ERROR.test(logged.slice(0, 300)));
  return line ? [{ act: "defect", words: line.trim(), passage }] : [];
}

/** Whether it is an entry of a section such as "Must fix". */
function isGraded(passage: Scoped, remarks: Remark[]): boolean {
  if (passage.scope !== "blocking" || passage.isTitle) return false;
  if (remarks.some(({ act }) => act === "approval" || act === "waiver" || act === "optional")) return false;
  const said = normalise(passage.text.slice(0, 400));
  return !NOTHING.test(said) && !SETTLED_ITEM.test(said);
}

function actsOf(said: string, isTitle: boolean): Act[] {
  if (affirms(HOLD, said) && !has(WITHDRAWAL, said)) return ["hold"];
  if (asserts(REJECTION, said)) return ["rejection"];
  if (isTitle) return [];
  if (has(WITHDRAWAL, said) || affirms(APPROVAL, said)) return approvingActs(said);
  if (SETTLED_ITEM.test(said) && !said.includes("×")) return ["progress"];
  const [first = "", ...rest] = said.split(TURN);
  const isWaived = has(WAIVER, said);
  if (rest.length > 0 && !isWaived && !has(OPTIONAL, first.slice(0, 24)) && !has(EXCUSE, said)) {
    const turned = rest.join(", ");
    if (!has(OPTIONAL, turned) || asserts(CONDITION, first))
      return [first, turned].flatMap((part) => plainAct(part) ?? (part === turned ? "doubt" : []));
  }
  if (isWaived) return rest.some((part) => asserts(CONDITION, part)) ? ["condition"] : ["waiver"];
  const act = plainAct(said);
  return act ? [act] : [];
}

/** An approval is one only when nothing in its sentence takes it back. */
function approvingActs(said: string): Act[] {
  if (said.endsWith("?")) return [];
  if (has(AWAITS_CI, said)) return has(FIRM_REQUEST, said) ? ["condition"] : ["waiver"];
  if (asserts(CONDITION, said) && !has(WAIVER, said)) return ["condition"];
  const isSoft = has(OPTIONAL, said) || has(WAIVER, said) || has(EXCUSE, said);
  if (has(PROVISO, said))
    return isSoft && !/\b(?:once|after|when|fixed|addressed)\b/.test(said) ? ["waiver"] : ["condition"];
  if (isSoft) return ["approval"];
  const turned = said.split(TURN).slice(1).join(", ");
  if (turned) {
    const act = plainAct(turned) ?? "doubt";
    if (act !== "doubt" && act !== "progress") return ["condition"];
    if (/\b(?:but|however)\b/.test(said)) return ["doubt"];
  }
  return has(FIRM_REQUEST, said) ? ["condition"] : ["approval"];
}

function plainAct(said: string): Act | undefined {
  if (asserts(CONDITION, said))
    return has(OPTIONAL, said) && !/\bmust\b|block/.test(said) ? "optional" : "condition";
  if (asserts(SEVERITY_TAG, said)) return "graded";
  if (has(OPTIONAL, said)) return "optional";
  if (affirms(FIRM_REQUEST, said) && !/^\W*(?:if|once|when)\b/.test(said)) return "firm-request";
  if (has(EXCUSE, said)) return "excuse";
  if (has(PROGRESS, said) && !/\bstill\b/.test(said)) return "progress";
  if (asserts(GRAVE, said)) return "grave";
  if (asserts(FAILURE, said) || (/^\W*×|\| ?×|[:-] ×/.test(said) && !/\b0\b/.test(said))) return "failure";
  if (asserts(DEFECT, said)) return "defect";
  if (affirms(REQUEST, said)) return "request";
  return asserts(DOUBT, said) || (said.endsWith("?") && said.includes("§")) ? "doubt" : undefined;
}
