import { affirms, asserts, believes } from "./wording/assertion.ts";
import { CONSEQUENCE, DEFECT, FAILURE, GRAVE, HISTORY, SEVERITY_TAG, WORRY } from "./wording/faults.ts";
import { has } from "./wording/phrases.ts";
import { CHATTER, FIRM_REQUEST, PROGRESS, REQUEST } from "./wording/requests.ts";
import {
  APPROVAL,
  AWAITS_CI,
  CONDITION,
  EXCUSE,
  HOLD,
  OPTIONAL,
  OWED,
  PROVISO,
  REJECTION,
  SUPPORT,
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
  /** Misgivings that even an approval does not cancel. */
  | "worry"
  | "doubt"
  | "approval"
  /** Says that the comment's points do not block. */
  | "waiver"
  /** Says that a failure is not this change's. */
  | "excuse"
  | "optional"
  /** Backs the change, short of approving it. */
  | "support"
  | "progress"
  /** Is said to Reeve. */
  | "command";

const TURN = /[,;]? (?:but|however,?) |; /;
const COMMAND = /^\/[a-z][\w-]*(?: \S+){0,2}$|^@(?:dependabot|coderabbitai|codex|cursor) \w+$/;
const CROSS = /(?:^\W*×|[|:-] ?×)(?!.{0,30}(?:\b0 (?:error|fail)|: 0\b))|(?<!\b0 ?)×\W*$|\b[1-9]\d* ?×/;
const SIGN_OFF =
  /ack:? (?:§|[0-9a-f]{6,40}\b)|bors\S* r[+=]|(?:ack|lgtm)\W+(?:i )?(?:have )?(?:tested|reviewed|verified|checked|ran|read)/;
const HEDGE =
  /\b(?:maybe|perhaps|might|i wonder|wondering|not sure|ideally|eventually|in theory|theoretically|someday|in general|i guess|alternatively|fwiw|personally|in the (?:future|long run|past)|long.term)\b|^\W*(?:fyi|note|nb|aside|btw|side note)\b/;
const LEADING_IF = /^\W*(?:if|once|when|in case|should you)\b/;
const SETTLED =
  /^\W*÷|÷\W*$|^\W*(?:fixed|resolved|addressed|done)\b ?[:\])-]|[([:-] ?(?:÷ )?(?:now )?(?:fixed|resolved|addressed|done)(?: in \w+)?\W*$/;

/** Whether an entry is marked as dealt with. */
export function isTickedOff(said: string): boolean {
  return SETTLED.test(said) && !said.includes("×");
}

/** A sentence's stated position on merging, which holds wherever it stands. */
export function stanceOf(said: string): Act | undefined {
  const isPlainHold = /\bdo not merge\W*$/.test(said) && !/\b(?:if|why|say|said)\b/.test(said);
  if ((isPlainHold || affirms(HOLD, said)) && !affirms(WITHDRAWAL, said)) return "hold";
  return asserts(REJECTION, said) && !said.endsWith("?") ? "rejection" : undefined;
}

/** `said` is one normalised sentence. Its two sides of a "but" can do different things. */
export function actsOf(said: string): Act[] {
  const stance = stanceOf(said);
  if (stance) return [stance];
  if (believes(WITHDRAWAL, said) || believes(APPROVAL, said)) return approvingActs(said);
  if ((isTickedOff(said) && !asserts(FAILURE, said)) || COMMAND.test(said)) return ["progress"];
  const [first, turned] = sidesOf(said);
  if (has(WAIVER, turned || said)) return ["waiver"];
  const isOnePoint = !turned || has(OPTIONAL, turned) || has(EXCUSE, turned) || said.search(OPTIONAL) === 0;
  if (isOnePoint) return [plainAct(said) ?? []].flat();
  if (has(WAIVER, first)) return asserts(CONDITION, turned) ? ["condition"] : ["waiver"];
  const turn = plainAct(turned) ?? (/\b(?:but|however)\b/.test(said) && !has(CHATTER, turned) ? "doubt" : []);
  return [plainAct(first) ?? [], turn].flat();
}

function sidesOf(said: string): [first: string, turned: string] {
  const [first = "", ...rest] = said.split(TURN);
  return [first, rest.join(", ")];
}

/** An approval is one only when nothing in its sentence takes it back. */
function approvingActs(said: string): Act[] {
  // What follows a signed-off commit is an account of the review, in which "after" and "except" demand nothing.
  if (
    SIGN_OFF.test(said) &&
    !/\b(?:but|once|modulo|provided|pending|assuming|please)\b/.test(said) &&
    !asserts(CONDITION, said)
  )
    return ["approval"];
  const isSoft = has(OPTIONAL, said) || has(WAIVER, said) || has(EXCUSE, said);
  if (!isSoft && (asserts(CONDITION, said) || has(FIRM_REQUEST, said))) return ["condition"];
  if (has(AWAITS_CI, said)) return ["waiver"];
  if (has(PROVISO, said)) {
    const isDemanded =
      /\b(?:once|after|when|fixed|addressed)\b/.test(said) && !/consider|ignor|optional/.test(said);
    if (isSoft && !isDemanded) return ["waiver"];
    if (/^(?:let me know|ping me|tell me)/.test(said)) return [];
    return has(OWED, said) ? ["condition"] : ["worry"];
  }
  if (isSoft) return ["approval"];
  if (LEADING_IF.test(said)) return ["worry"];
  const [, turned] = sidesOf(said);
  const act = plainAct(turned || said.slice(said.search(/,| - |:|$/)).replace(/^\W+/, ""));
  if (act && !["doubt", "worry", "progress", "support", "condition"].includes(act))
    return turned ? ["condition"] : ["approval", act];
  if (act === "worry" || /\b(?:but|however)\b/.test(said)) return ["worry"];
  return said.endsWith("?") || /\b(?:will fix|will do|so far|at (?:a|first) glance)\b/.test(said)
    ? []
    : ["approval"];
}

function plainAct(said: string): Act | undefined {
  if (asserts(CONDITION, said)) {
    const isAdvice = has(OPTIONAL, said) || /^\W*consider\b/.test(said);
    return isAdvice && !/\bmust\b|(?<!non.?|not |not a )block/.test(said) ? "optional" : "condition";
  }
  if (asserts(SEVERITY_TAG, said)) return "graded";
  if (has(OPTIONAL, said)) return "optional";
  if (affirms(FIRM_REQUEST, said)) return LEADING_IF.test(said) ? "doubt" : "firm-request";
  if (affirms(EXCUSE, said)) return "excuse";
  if (has(PROGRESS, said) && !/\b(?:still|and (?:now|it|the))\b/.test(said)) return "progress";
  const fault = faultIn(said);
  if ((fault === "defect" || fault === "request") && HEDGE.test(said)) return "doubt";
  if (fault === "request" && LEADING_IF.test(said) && !/\b(?:you|please)\b/.test(said)) return "doubt";
  if (fault && fault !== "request" && isHistory(said)) return "doubt";
  if (fault) return fault;
  if (believes(SUPPORT, said)) return "support";
  if (affirms(WORRY, said)) return "worry";
  // What no wording explains may be an objection, in any language.
  const isExplained = [CHATTER, GRAVE, FAILURE, DEFECT].some((wording) => has(wording, said));
  return isExplained && !asserts(CONSEQUENCE, said) ? undefined : "doubt";
}

function isHistory(said: string): boolean {
  return (
    !/\b(?:still|now|(?:with|after|by) (?:this|your|the (?:patch|change|pr)))\b/.test(said) &&
    has(HISTORY, said)
  );
}

function faultIn(said: string): Act | undefined {
  if (asserts(GRAVE, said)) return "grave";
  if (asserts(FAILURE, said) || CROSS.test(said)) return "failure";
  if (asserts(DEFECT, said)) return "defect";
  return affirms(REQUEST, said) ? "request" : undefined;
}
