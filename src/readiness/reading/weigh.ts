import type { Reading } from "./reading.ts";
import type { Act, Remark } from "./remarks.ts";

/** A verdict, and the remarks that led to it, weightiest first. */
export type Weighing = { verdict: Reading["verdict"]; grounds: Remark[] };

/** No approval in the same comment outweighs these. */
const DECISIVE: Act[] = ["hold", "rejection", "condition"];
const FAULTS: Act[] = ["graded", "grave", "failure", "defect", "firm-request", "request"];

function those(remarks: Remark[], acts: Act[]): Remark[] {
  return acts.flatMap((act) => remarks.filter((remark) => remark.act === act));
}

function first(...steps: [Reading["verdict"], Remark[]][]): Weighing {
  const [verdict, grounds] = steps.find(([, remarks]) => remarks.length > 0) ?? ["clear", []];
  return { verdict, grounds };
}

/** People object in ordinary words, so any request or reported fault counts unless they say otherwise. */
export function weighPerson(all: Remark[]): Weighing {
  const isExcused = all.some(({ act }) => act === "excuse");
  const remarks = all.filter(({ act, passage }) => {
    if (isExcused && (act === "failure" || act === "doubt" || passage.kind === "log")) return false;
    return passage.scope !== "description" || DECISIVE.includes(act) || act === "approval";
  });
  const faults = those(remarks, FAULTS);
  const decisive = those(remarks, [...DECISIVE, "graded"]);
  if (decisive.length > 0) return { verdict: "blocking", grounds: [...decisive, ...faults] };

  const waivers =
    remarks[0]?.act === "optional" && isOnlyPoint(remarks) ? [remarks[0]] : those(remarks, ["waiver"]);
  const approvals = those(remarks, ["approval"]);
  if (waivers.length > 0) return first(["unsure", those(remarks, ["grave"])], ["clear", waivers]);
  if (approvals.length > 0) {
    const spoken = remarks.filter(({ passage }) => passage.kind !== "log");
    return first(
      ["blocking", those(spoken, ["firm-request"]).length > 0 ? faults : spoken.filter(isTurn)],
      ["unsure", those(spoken, ["grave", "failure", "defect", "request"])],
      ["clear", approvals],
    );
  }
  return first(["blocking", faults], ["unsure", those(remarks, ["doubt"])], ["clear", remarks]);
}

/** A comment that opens with "nit:" is a nit throughout, unless it goes on to something firm. */
function isOnlyPoint(remarks: Remark[]): boolean {
  return (
    remarks.every(({ act }) => ["optional", "doubt", "approval"].includes(act)) ||
    remarks.every(
      ({ act, passage }) =>
        act !== "firm-request" && (passage.kind === "suggestion" || !FAULTS.includes(act)),
    )
  );
}

function isTurn({ act, words }: Remark): boolean {
  return (
    FAULTS.includes(act) &&
    /^(?:but|however|unfortunately|that said|(?:just |only )?one (?:\w+ )?(?:thing|problem|issue))\b|\bthough\W*$/i.test(
      words,
    )
  );
}

/** Bots describe and advise at length, so only what they grade, fail or demand counts. */
export function weighBot(all: Remark[]): Weighing {
  const remarks = all.filter(({ act, passage }) => {
    if (passage.scope === "description")
      return DECISIVE.includes(act) || act === "approval" || act === "waiver" || act === "graded";
    return passage.kind !== "log";
  });
  const findings = those(remarks, ["graded", "failure", "grave", "firm-request", "defect"]);
  const decisive = those(remarks, DECISIVE);
  const stated = those(remarks, ["approval", "waiver"]).filter(isStatedVerdict);
  return first(
    ["blocking", decisive.length > 0 ? [...decisive, ...findings] : []],
    ["unsure", stated.length > 0 ? those(remarks, ["graded"]) : []],
    ["clear", stated],
    ["blocking", findings],
    [
      "unsure",
      remarks.filter(
        ({ act, passage }) => passage.scope === "findings" && (act === "request" || act === "doubt"),
      ),
    ],
    ["clear", those(remarks, ["approval", "waiver"])],
  );
}

/** "The tests look good" praises one part; only words about merging speak for the whole. */
function isStatedVerdict({ words }: Remark): boolean {
  return /approv|merg|lgtm|ship|block|good to go/i.test(words);
}
