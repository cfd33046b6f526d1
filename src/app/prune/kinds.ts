// The kinds of document that hold detail. All others are kept whole: trust, objections, lessons, spend and the rest.
import type { z } from "zod";
import { FixRecord } from "../../fixes/record.ts";
import { issueEndingTimes, prunedIssue } from "../../issues/pruning.ts";
import { ISSUES, IssueRecord } from "../../issues/record.ts";
import { prunedPull, pullEndingTimes } from "../../pulls/pruning.ts";
import { PULLS, PullRecord } from "../../pulls/record.ts";
import { RevertRecord } from "../../reverts/record.ts";

/** `endingTimes` is undefined while there may be work to do. `pruned` has no mark yet. */
type Reading = { endingTimes: string[] | undefined; pruned: object };

/** Gives undefined for what this Reeve cannot read. */
export type Reader = (stored: unknown) => Reading | undefined;

function reader<T>(
  schema: z.ZodType<T>,
  endingTimes: (record: T) => string[] | undefined,
  pruned: (record: T) => object,
): Reader {
  return (stored) => {
    const { data } = schema.safeParse(stored);
    return data && { endingTimes: endingTimes(data), pruned: pruned(data) };
  };
}

const timesIn = ({ log }: { log: { at: string }[] }) => log.map(({ at }) => at);
const withoutLog = (record: object) => ({ ...record, log: [] });

/** A shelved job stays, since it goes on if its pull request is reopened. */
const fix = reader(
  FixRecord,
  (record) => (record.job || record.asked || record.notice ? undefined : timesIn(record)),
  withoutLog,
);

export type ItemKind = typeof PULLS | typeof ISSUES;

/** An item's own record, and by their names those that are kept under the same number. */
export const ITEM_KINDS: Record<ItemKind, { own: Reader; others: Record<string, Reader> }> = {
  [PULLS]: {
    own: reader(PullRecord, pullEndingTimes, prunedPull),
    others: { "pull-fixes": fix, reverts: reader(RevertRecord, timesIn, withoutLog) },
  },
  [ISSUES]: { own: reader(IssueRecord, issueEndingTimes, prunedIssue), others: { fixes: fix } },
};
