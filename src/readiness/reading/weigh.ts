import type { Act } from "./acts.ts";
import type { Reading } from "./reading.ts";
import type { Remark } from "./remarks.ts";
import { asserts } from "./wording/assertion.ts";
import { CONSEQUENCE } from "./wording/faults.ts";
import { normalise } from "./wording/phrases.ts";

/** A verdict, and the remarks that led to it, weightiest first. */
export type Weighing = { verdict: Reading["verdict"]; grounds: Remark[] };

/** No approval in the same comment outweighs these. */
const DECISIVE: Act[] = ["hold", "rejection", "condition"];
const REPORTED: Act[] = ["graded", "grave", "failure", "defect", "firm-request"];
const FAULTS: Act[] = [...REPORTED, "request"];
const LENIENT: Act[] = ["approval", "waiver"];

const TURNS_AGAINST =
  /^(?:but|however|unfortunately|that said|(?:just |only )?one (?:\w+ )?(?:thing|problem|issue))\b|\bthough\W*$/i;
/** Aimed at the change or at its author, as opposed to said in passing. */
const POINTED =
  /\b(?:you|your|please|pls|but|however|still|now|again|let.s|this (?:pr|change|patch|branch|breaks|will|would))\b/i;
/** Beyond this many characters, a comment is a discussion, in which one hard word proves little. */
const DISCUSSION = 450;
/** "The tests look good" praises one part; only words about merging speak for the whole. */
const SPEAKS_FOR_WHOLE = /approv|merg|lgtm|ship|block|good to go/i;

function those(remarks: Remark[], acts: Act[]): Remark[] {
  return acts.flatMap((act) => remarks.filter((remark) => remark.act === act));
}

function any(remarks: Remark[], acts: Act[]): boolean {
  return remarks.some(({ act }) => acts.includes(act));
}

/** The first step that has grounds. */
function first(...steps: [Reading["verdict"], Remark[]][]): Weighing {
  const [verdict, grounds] = steps.find(([, remarks]) => remarks.length > 0) ?? ["clear", []];
  return { verdict, grounds };
}

/** A summary of the change names the faults that it repairs. */
function outsideDescriptions(remarks: Remark[]): Remark[] {
  const kept = [...DECISIVE, ...LENIENT, "graded", "firm-request"];
  return remarks.filter(({ act, words, passage }) => {
    return passage.scope !== "description" || kept.includes(act) || TURNS_AGAINST.test(words);
  });
}

/** People object in ordinary words, so any request or reported fault counts unless they say otherwise. */
export function weighPerson(all: Remark[], length: number): Weighing {
  const remarks = withoutExcused(outsideDescriptions(all));
  const faults = those(remarks, FAULTS);
  if (any(remarks, DECISIVE) || (any(remarks, ["graded"]) && !any(remarks, ["waiver"]))) {
    return { verdict: "blocking", grounds: [...those(remarks, DECISIVE), ...faults] };
  }
  if (any(remarks, LENIENT)) return weighLenient(remarks.filter(({ passage }) => passage.kind !== "log"));
  const lastRemarks = new Map(remarks.map((remark) => [remark.passage, remark]));
  const isExcused = any(remarks, ["excuse"]);
  const isNit =
    any(remarks, ["optional"]) && faults.every((fault) => isPartOfNit(fault, lastRemarks.get(fault.passage)));
  if (isNit) {
    const nits = those(remarks, ["optional"]);
    const withNits = new Set(nits.map(({ passage }) => passage));
    const apart = those(remarks, ["doubt"]).filter(({ passage }) => !withNits.has(passage));
    return first(["unsure", [...those(remarks, ["worry"]), ...apart]], ["clear", nits]);
  }
  const isInPassing = any(remarks, ["support", "progress"]) || (faults.length === 1 && length > DISCUSSION);
  const isAfterNit = remarks[0]?.act === "optional";
  const objects = faults.some(
    (fault) =>
      !isSoftened(fault, lastRemarks.get(fault.passage), isExcused) &&
      (isPointed(fault) || !(isInPassing || (isAfterNit && fault.act === "request"))),
  );
  return first(
    ["blocking", objects ? faults : []],
    ["unsure", [...faults, ...those(remarks, ["worry", "doubt"])]],
    ["clear", those(remarks, ["excuse", "progress"])],
  );
}

function isPointed({ act, words, passage }: Remark): boolean {
  return act === "firm-request" || act === "failure" || passage.kind === "suggestion" || POINTED.test(words);
}

function withoutExcused(remarks: Remark[]): Remark[] {
  if (!any(remarks, ["excuse"])) return remarks;
  return remarks.filter(({ act, words, passage }, index) => {
    const isAboutFailure = act === "failure" || act === "doubt" || passage.kind === "log";
    const followsExcuse = remarks
      .slice(Math.max(0, index - 1), index)
      .some((before) => before.act === "excuse");
    return (
      !isAboutFailure ||
      TURNS_AGAINST.test(words) ||
      (followsExcuse && act === "failure" && /\bbut\b/.test(words))
    );
  });
}

/** A fault may be the one that the comment excuses, or that the end of its paragraph puts off. */
function isSoftened({ act }: Remark, last: Remark | undefined, isExcused: boolean): boolean {
  if (act === "firm-request") return false;
  return (
    (isExcused && act === "defect") || (last?.act === "optional" && !/^(?:also|nit|minor)/i.test(last.words))
  );
}

/** Suggested code belongs to the nit beside it, as does a request followed by "up to you". */
function isPartOfNit(fault: Remark, last: Remark | undefined): boolean {
  if (fault.passage.kind === "suggestion") return true;
  return (
    fault.act.endsWith("request") &&
    last?.act === "optional" &&
    last.words.length < 45 &&
    !/^nit/i.test(last.words)
  );
}

/** The writer approves, or says that nothing blocks. */
function weighLenient(remarks: Remark[]): Weighing {
  const faults = those(remarks, FAULTS);
  const waivers = those(remarks, ["waiver"]);
  if (waivers.length > 0) {
    const waived = new Set(waivers.map(({ passage }) => passage));
    const elsewhere = those(remarks, REPORTED).filter(
      ({ passage, words }) => !waived.has(passage) || TURNS_AGAINST.test(words),
    );
    return first(["unsure", elsewhere], ["clear", waivers]);
  }
  const isTakenBack = faults.some(({ act, words }) => act === "firm-request" || TURNS_AGAINST.test(words));
  const misgivings = remarks.filter(
    ({ act, words }) => act === "worry" || (act === "doubt" && TURNS_AGAINST.test(words)),
  );
  return first(
    ["blocking", isTakenBack ? faults : []],
    ["unsure", [...faults, ...misgivings]],
    ["clear", those(remarks, ["approval"])],
  );
}

/** Bots describe and advise at length, so only what they grade, fail or demand counts. */
export function weighBot(all: Remark[]): Weighing {
  const spoken = outsideDescriptions(all);
  const remarks = spoken.filter(({ passage }) => passage.kind !== "log");
  const findings = those(remarks, REPORTED);
  if (any(remarks, DECISIVE))
    return { verdict: "blocking", grounds: [...those(remarks, DECISIVE), ...findings] };
  const lenient = those(remarks, LENIENT);
  const stated = lenient.filter(({ words }) => SPEAKS_FOR_WHOLE.test(words));
  if (stated.length > 0) return first(["unsure", those(remarks, ["graded", "failure"])], ["clear", stated]);
  const misgivings = those(remarks, ["request", "worry", "doubt"]).filter(
    ({ passage }) => passage.fold === 0 || passage.scope === "findings",
  );
  const harms = misgivings.filter(({ words }) => asserts(CONSEQUENCE, normalise(words)));
  const isMild = lenient.length > 0 || any(remarks, ["optional"]);
  const open = misgivings.filter(
    ({ act, passage }) =>
      passage.scope === "findings" || (act === "request" && !isMild && passage.kind !== "suggestion"),
  );
  const logged = isMild ? [] : spoken.filter(({ passage }) => passage.kind === "log");
  return first(
    ["blocking", findings],
    ["blocking", isMild ? [] : harms],
    ["unsure", [...harms, ...open, ...logged]],
    ["clear", lenient],
  );
}
