import { shownFindings } from "../../../../pulls/findings/shown.ts";
import { PULLS, PullRecord } from "../../../../pulls/record.ts";
import type { Pull } from "./items.ts";
import type { Records } from "./records.ts";

const Reviewed = PullRecord.in
  .pick({ findings: true, decided: true, proof: true, commands: true, posts: true, totals: true })
  .partial();

export type Review = Awaited<ReturnType<typeof reviewOf>>;

/** What Reeve found on a pull request, and what it wrote there. */
export async function reviewOf(records: Records, pull: Pull) {
  const record = (await records.get(`${pull.repository.scope}/${PULLS}/${pull.number}`, Reviewed)) ?? {};
  const findings = shownFindings(record, pull);
  const { entries = findings, unlisted = 0, isPartial = false } = record.findings ?? {};
  return {
    findings,
    /** How many more it has had, whose text is no longer kept. */
    unlisted: unlisted + entries.length - findings.length,
    /** Findings may have been settled before the record kept a history. */
    isPartial: isPartial || (!record.findings && record.decided !== undefined),
    wasJudged: !record.totals && (record.findings ?? record.decided) !== undefined,
    testChecks: record.proof?.shown.tests ?? [],
    posts: record.posts,
  };
}
