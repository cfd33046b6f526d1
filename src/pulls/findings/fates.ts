import type { PullOverview } from "../overview-schema.ts";
import { FATES, type FindingEntry, type FindingHistory } from "./record.ts";

/**
 * For one that still stood when its pull request ended. `ignored`: it merged. `abandoned`: it was closed unmerged.
 * `unknown`: it merged with a last push that Reeve had not reviewed, which may have fixed it.
 */
export const FINAL_FATES = [...FATES, "ignored", "abandoned", "unknown"] as const;
export type FinalFate = (typeof FINAL_FATES)[number];

export type FatedFinding = Omit<FindingEntry, "fate"> & { fate: FinalFate };

/** An ended pull request's `decision` is null if Reeve decided nothing on its last commit. */
export type Ending = Pick<PullOverview, "state" | "decision">;

/** What has become of each finding. Undefined: the record has no history, so that is not known. */
export function finalFates(record: {
  findings?: FindingHistory | undefined;
  overview?: Ending | undefined;
}): FatedFinding[] | undefined {
  return record.findings?.entries.map((entry) => ({ ...entry, fate: finalFate(entry, record.overview) }));
}

export const stands = ({ fate }: Pick<FatedFinding, "fate">) => fate === "open" || fate === "overridden";

function finalFate(entry: FindingEntry, ending: Ending | undefined): FinalFate {
  if (!stands(entry) || !ending || ending.state === "open") return entry.fate;
  if (ending.state === "closed") return "abandoned";
  if (entry.isUnchecked || ending.decision === null) return "unknown";
  return entry.fate === "overridden" ? "overridden" : "ignored";
}
