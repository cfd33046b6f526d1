import { SEVERITIES } from "../../domain/severity.ts";
import type { FindingCount } from "../../pulls/findings/count.ts";
import { groupBy } from "../../text/group-by.ts";
import { ratio, sum } from "./measures.ts";

/** `unclear` ones say nothing of whether the author agreed. */
const COUNTED_AS = {
  fixed: "fixed",
  dismissed: "dismissed",
  withdrawn: "dismissed",
  overridden: "dismissed",
  ignored: "ignored",
  open: "open",
  removed: "unclear",
  lapsed: "unclear",
  abandoned: "unclear",
  unknown: "unclear",
} as const satisfies Record<FindingCount["fate"], string>;

export type Tally = ReturnType<typeof tallyOf>;

const amountOf = (findings: FindingCount[]) => sum(findings.map(({ count }) => count));

function tallyOf(findings: FindingCount[]) {
  const having = (counted: (typeof COUNTED_AS)[FindingCount["fate"]]) =>
    amountOf(findings.filter(({ fate }) => COUNTED_AS[fate] === counted));
  const [fixed, dismissed, ignored] = [having("fixed"), having("dismissed"), having("ignored")];
  return {
    total: amountOf(findings),
    fixed,
    dismissed,
    ignored,
    open: having("open"),
    unclear: having("unclear"),
    resolutionRate: ratio(fixed, fixed + dismissed + ignored),
  };
}

/** Only what an author was shown and could fix is tallied. */
export function findingFigures(all: FindingCount[]) {
  const seen = all.filter(({ isUnseen }) => !isUnseen);
  const findings = seen.filter(({ needsPerson }) => !needsPerson);
  const gravestFirst = findings.toSorted(
    (one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity),
  );
  const bySource = [...groupBy(findings, ({ source }) => source)]
    .map(([source, some]) => ({ source, ...tallyOf(some) }))
    .sort((one, other) => other.total - one.total || (one.source < other.source ? -1 : 1));
  const bySeverity = [...groupBy(gravestFirst, ({ severity }) => severity)].map(([severity, some]) => ({
    severity,
    ...tallyOf(some),
  }));
  return {
    findings: { ...tallyOf(findings), bySeverity, bySource },
    unpostedFindings: amountOf(all) - amountOf(seen),
    findingsForMaintainers: amountOf(seen) - amountOf(findings),
  };
}
