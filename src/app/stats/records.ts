import type { z } from "zod";
import type { Store } from "../../adapters/store/port.ts";
import { Day, LEDGERS } from "../../budget/ledger.ts";
import { type DaySpend, daySpend } from "../../budget/spend.ts";
import { Document, type DocumentKind } from "../../engine/documents.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../engine/repository-record.ts";
import { type Summarise, summariesUnder } from "../../engine/summaries.ts";
import { ISSUE_RECORD, ISSUES, type IssueRecord } from "../../issues/record.ts";
import { type IssueSummary, issueSummaryOf } from "../../issues/summary.ts";
import { EMPTY_RECORD, PULLS, PullRecord } from "../../pulls/record.ts";
import { type PullSummary, pullSummaryOf } from "../../pulls/summary.ts";
import { Ledger } from "../../trust/ledger.ts";
import { undoingsOf } from "../../trust/reverts.ts";

export type CountedPull = PullSummary & {
  /** The start of its repository's keys. */
  scope: string;
  number: number;
  isReverted: boolean;
  isOlderThanReeve: boolean;
};

/** All that the figures are worked out from. */
export type Counted = { pulls: CountedPull[]; issues: IssueSummary[]; spend: DaySpend[] };

/** Runs a read that rejects for a damaged record. It may give undefined instead, and so leave the record out. */
type Attempt = <T>(key: string, read: () => Promise<T>) => Promise<T | undefined>;

function summing<T extends { format: number }, Summary>(
  kind: DocumentKind<T>,
  summaryOf: (record: T) => Summary | undefined,
) {
  const summarise: Summarise<{ summary: Summary | undefined } | undefined> = ({ value }) => {
    const record = kind.schema.safeParse(value).data;
    return record && record.format <= kind.empty.format ? { summary: summaryOf(record) } : undefined;
  };
  return async (store: Store, prefix: string, attempt: Attempt) => {
    const all: [name: string, summary: Summary][] = [];
    for (const [key, read] of await summariesUnder(store, prefix, summarise)) {
      // Loading it says what is wrong with it.
      if (!read) await attempt(key, () => new Document(store, key, kind).load());
      else if (read.summary) all.push([key.slice(prefix.length), read.summary]);
    }
    return all;
  };
}

const pullsUnder = summing<PullRecord, PullSummary>(
  { schema: PullRecord, empty: EMPTY_RECORD },
  pullSummaryOf,
);
const issuesUnder = summing<IssueRecord, IssueSummary>(ISSUE_RECORD, issueSummaryOf);
const daysUnder = summing<z.infer<typeof Day>, DaySpend>(
  { schema: Day, empty: { format: 1, entries: {} } },
  ({ entries }) => daySpend("", Object.values(entries)),
);

/** `scope` is a repository's host and id. */
export async function countedIn(
  store: Store,
  scope: string,
  attempt: Attempt = (_key, read) => read(),
): Promise<Counted> {
  const [host = "", id = ""] = scope.split("/");
  const key = `${scope}/${REPOSITORY}`;
  const repository = await attempt(key, () => new Document(store, key, REPOSITORY_RECORD).load());
  const { slug = "", firstSeenAt = "" } = repository?.value ?? {};
  const reverts = await attempt(`${scope}/trust/reverts`, () =>
    new Ledger(store, { host, id, slug }).reverts(),
  );
  const undoingOf = undoingsOf(reverts ?? []);
  const pulls = (await pullsUnder(store, `${scope}/${PULLS}/`, attempt)).map(([name, summary]) => ({
    scope,
    number: Number(name),
    isReverted: undoingOf({ number: Number(name), commit: summary.ending?.commit }) === "reverted",
    isOlderThanReeve: Date.parse(summary.openedAt) < Date.parse(firstSeenAt),
    ...summary,
  }));
  const issues = await issuesUnder(store, `${scope}/${ISSUES}/`, attempt);
  const days = await daysUnder(store, `${scope}/${LEDGERS}/`, attempt);
  return {
    pulls,
    issues: issues.map(([, summary]) => summary),
    spend: days.map(([day, spend]) => ({ ...spend, day })),
  };
}
