// A pull request's findings as the dashboard and `explain` show them.
import { type Finding, gravestFirst, worstFirst } from "../../domain/finding.ts";
import type { Reproduction } from "../../domain/proof.ts";
import { shortCommit } from "../../text/words.ts";
import type { PullRecord } from "../record.ts";
import { type Ending, type FatedFinding, type FinalFate, finalFates } from "./fates.ts";
import { withFindings } from "./history.ts";

export type ShownFinding = {
  finding: Finding;
  fate: FinalFate;
  /** One sentence on how it came to that, or none. */
  why: string;
  /** The head that its lines refer to. */
  commit: string;
  url?: string | undefined;
  reproduction?: Reproduction | undefined;
};

export const FATE_WORDS: Record<FinalFate, string> = {
  open: "Open",
  fixed: "Fixed",
  dismissed: "Dismissed",
  withdrawn: "Withdrawn",
  overridden: "Overridden",
  removed: "File left the change",
  lapsed: "No longer reported",
  ignored: "Ignored",
  abandoned: "Closed unmerged",
  unknown: "Unknown",
};

const SETTLED: FinalFate[] = ["fixed", "dismissed", "withdrawn", "removed", "lapsed"];
export const isSettled = ({ fate }: Pick<ShownFinding, "fate">) => SETTLED.includes(fate);

type Known = Partial<Pick<PullRecord, "findings" | "decided" | "proof" | "commands">>;

/** Those that were never settled first, and the gravest first among each. One whose text is gone is left out. */
export function shownFindings(record: Known, ending: Ending | undefined): ShownFinding[] {
  const fated = finalFates({ findings: record.findings, overview: ending });
  const reproductions = new Map(record.proof?.shown.findings.map((one) => [one.id, one]));
  const all = fated
    ? withFindings(fated, record.decided).flatMap(({ finding, fate, commit, url, ...entry }) => {
        const reproduction = entry.reproduction ?? reproductions.get(entry.id);
        return finding
          ? { finding, fate, why: whyOf({ ...entry, fate }, record), commit, url, reproduction }
          : [];
      })
    : lastListed(record, ending);
  return all.sort(
    (one, other) =>
      Number(isSettled(one)) - Number(isSettled(other)) ||
      gravestFirst(one.finding, other.finding) ||
      worstFirst(one.finding, other.finding),
  );
}

/** A record from before the history has the findings of its last decision. */
function lastListed({ decided }: Known, ending: Ending | undefined): ShownFinding[] {
  const fate = ending?.state === "open" ? "open" : "unknown";
  return decided?.findings.map((finding) => ({ finding, fate, why: "", commit: decided.subject.head })) ?? [];
}

type Fated = Pick<FatedFinding, "id" | "fate" | "endedAt" | "isUnchecked" | "isUnseen">;

function whyOf({ id, fate, endedAt = "", isUnchecked, isUnseen }: Fated, { commands = [] }: Known): string {
  const by = (name: string, naming = "") => {
    const command = commands.findLast(
      (one) => one.name === name && one.refusal === null && one.argument.includes(naming),
    );
    return command?.by ?? "a maintainer";
  };
  switch (fate) {
    case "open":
      return isUnchecked ? "No review has looked for it since the last push." : "";
    case "fixed":
      return `It was gone at ${shortCommit(endedAt)}.`;
    case "dismissed":
      return `Set aside by ${by("dismiss", id)}.`;
    case "withdrawn":
      return "Reeve took it back when it was argued with.";
    case "overridden":
      return `Approved as it is by ${by("approve")}.`;
    case "removed":
      return `At ${shortCommit(endedAt)} the pull request no longer changed its file.`;
    case "lapsed":
      return "Nothing shows that it was fixed: the settings changed, or the review no longer lists it.";
    case "ignored":
      return `It was still open when the pull request merged.${isUnseen ? " Reeve had not been allowed to post it." : ""}`;
    case "abandoned":
      return "It still stood when the pull request was closed.";
    case "unknown":
      return "The pull request merged before a review had looked for it in the last push.";
  }
}
