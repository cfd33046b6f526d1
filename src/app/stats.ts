import type { Store } from "../adapters/store/port.ts";
import { type DaySpend, spendByDay } from "../budget/spend.ts";
import { UsageError } from "../domain/errors.ts";
import { Document, storedUnder } from "../engine/documents.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../engine/repository-record.ts";
import { ENDINGS } from "../issues/next.ts";
import { ISSUE_RECORD, ISSUES, type IssueRecord } from "../issues/record.ts";
import type { Host } from "./host.ts";
import { mayUseRef, withStore } from "./stores.ts";
import { forgeIfAny, repositoryAddress } from "./target.ts";

export type Figures = ReturnType<typeof figuresOf>;
export type Stats = Figures & { host: string; repository: string; spend: DaySpend[] };

/** The figures of one repository, or of all in the store. */
export async function stats(host: Host, repository: string | undefined): Promise<Stats[]> {
  if (repository === undefined) return withStore(host, statsOf);
  const forge = mayUseRef(host)
    ? await forgeIfAny(host, await repositoryAddress(host, repository))
    : undefined;
  const all = await withStore(host, statsOf, forge);
  const chosen = all.filter((one) => one.repository.toLowerCase() === repository.toLowerCase());
  if (chosen.length > 0) return chosen;
  const problem = "Reeve has never run on it with this store";
  throw new UsageError({ place: repository, problem, cure: "Check the name, and REEVE_STORE." });
}

async function statsOf(store: Store): Promise<Stats[]> {
  const all: Stats[] = [];
  for await (const { key } of storedUnder(store, "")) {
    const [host = "", id, kind] = key.split("/");
    if (kind !== REPOSITORY) continue;
    const { slug = "" } = (await new Document(store, key, REPOSITORY_RECORD).load()).value;
    const issues: IssueRecord[] = [];
    for await (const issue of storedUnder(store, `${host}/${id}/${ISSUES}/`)) {
      issues.push((await new Document<IssueRecord>(store, issue.key, ISSUE_RECORD).load()).value);
    }
    all.push({
      host,
      repository: slug,
      ...figuresOf(issues),
      spend: await spendByDay(store, `${host}/${id}`),
    });
  }
  return all;
}

export function figuresOf(issues: Pick<IssueRecord, "conversation" | "replySeconds">[]) {
  const having = (...states: IssueRecord["conversation"][]) =>
    issues.filter(({ conversation }) => states.includes(conversation)).length;
  const share = (amount: number) => (having(...ENDINGS) === 0 ? null : amount / having(...ENDINGS));
  const ended = {
    settled: having("settled"),
    "timed-out": having("timed-out"),
    "single-reply": having("single-reply"),
    "handed-over": having("handed-over"),
    "stepped-back": having("stepped-back"),
  };
  const seconds = issues.flatMap(({ replySeconds }) => replySeconds).sort((one, other) => one - other);
  const percentile = (fraction: number) => seconds[Math.ceil(seconds.length * fraction) - 1] ?? null;
  return {
    conversations: { open: having("open"), ended },
    /** Of the conversations that have ended, the share that needed no maintainer. Null when none has. */
    completionRate: share(having("settled", "timed-out", "single-reply")),
    /** Of the same, the share that the creator called settled. */
    settledRate: share(ended.settled),
    replies: { count: seconds.length, medianSeconds: percentile(0.5), p90Seconds: percentile(0.9) },
  };
}
