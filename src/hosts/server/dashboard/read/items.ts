import PQueue from "p-queue";
import { z } from "zod";
import { NEEDS, type Need, type Overview } from "../../../../domain/overview.ts";
import { StoredUsage } from "../../../../domain/review.ts";
import { storedUnder } from "../../../../engine/documents.ts";
import { LogEntry } from "../../../../engine/log.ts";
import { NumberPage } from "../../../../engine/number-set.ts";
import { ISSUES, IssueOverview, IssueRecord } from "../../../../issues/record.ts";
import { PullOverview } from "../../../../pulls/overview-schema.ts";
import { OPEN_PULLS, PULLS } from "../../../../pulls/record.ts";
import { nameOf, type Records, type Repository } from "./records.ts";

type Kind = typeof PULLS | typeof ISSUES;
export type Item = Overview & { kind: Kind; repository: Repository; number: number };
export type Pull = Item & PullOverview;
export type Conversation = Item & IssueOverview & Pick<IssueRecord, "conversation" | "replySeconds">;
export type NeedingPerson = Item & { need: Need };

const ListedPull = z.object({ overview: PullOverview.optional() });
const ListedIssue = IssueRecord.in.pick({ conversation: true, replySeconds: true }).extend({
  overview: IssueOverview.optional(),
});
const Past = z.object({ log: z.array(LogEntry), usage: StoredUsage });
export type Past = z.infer<typeof Past>;

/** Few enough to leave a database's connections to the workers. */
const READS_AT_ONCE = 4;

const newestFirst = (one: Item, other: Item) =>
  Date.parse(other.createdAt) - Date.parse(one.createdAt) || other.number - one.number;

/** Newest first. `unseen` counts those that the loop has listed, and has not looked at. */
export async function openPulls(records: Records, repositories: Repository[]) {
  const pulls: Pull[] = [];
  let unseen = 0;
  const read = async (repository: Repository, number: number) => {
    const key = `${repository.scope}/${PULLS}/${number}`;
    const overview = (await records.get(key, ListedPull))?.overview;
    if (overview?.state === "open") pulls.push({ ...overview, kind: PULLS, repository, number });
    else if (!overview && !records.unreadable.has(key)) unseen++;
  };
  const reads = new PQueue({ concurrency: READS_AT_ONCE });
  for (const repository of repositories.map(nameOf)) {
    for await (const page of storedUnder(records.store, `${repository.scope}/${OPEN_PULLS}/`)) {
      const numbers = records.parse(page, NumberPage)?.numbers ?? [];
      await reads.addAll(numbers.map((number) => () => read(repository, number)));
    }
  }
  return { pulls: pulls.sort(newestFirst), unseen };
}

/** The open ones first, and the newest first among each. */
export async function conversations(records: Records, repositories: Repository[]): Promise<Conversation[]> {
  const all: Conversation[] = [];
  for (const repository of repositories.map(nameOf)) {
    const prefix = `${repository.scope}/${ISSUES}/`;
    for await (const stored of storedUnder(records.store, prefix)) {
      const record = records.parse(stored, ListedIssue);
      if (!record?.overview) continue;
      const { overview, ...figures } = record;
      all.push({
        ...overview,
        ...figures,
        kind: ISSUES,
        repository,
        number: Number(stored.key.slice(prefix.length)),
      });
    }
  }
  const rank = (one: Conversation) => (one.need || isUnderway(one) ? 0 : 1);
  return all.sort((one, other) => rank(one) - rank(other) || newestFirst(one, other));
}

export const isUnderway = ({ state, turn }: Conversation) => state === "open" && turn !== "nobody";

/** The most urgent kind first, and within a kind whoever has waited longest. */
export function needingPerson(items: Item[]): NeedingPerson[] {
  const rank = ({ need }: NeedingPerson) => NEEDS.indexOf(need.kind);
  return items
    .flatMap(({ title, url, author, createdAt, state, reason, hold, need, kind, repository, number }) =>
      need ? { title, url, author, createdAt, state, reason, hold, need, kind, repository, number } : [],
    )
    .sort((one, other) => rank(one) - rank(other) || newestFirst(other, one));
}

type ItemRequest = { records: Records; repositories: Repository[]; number: number };

/** Reads one item with its past. A number names one only within a single repository. */
function reader<Fields, Seen extends Overview>(kind: Kind, schema: z.ZodType<Fields & { overview?: Seen }>) {
  return async ({ records, repositories: [only, other], number }: ItemRequest) => {
    if (!only || other) return undefined;
    const record = await records.get(`${only.scope}/${kind}/${number}`, schema);
    if (!record?.overview) return undefined;
    const { overview, ...past } = record;
    return { ...overview, ...past, kind, repository: nameOf(only), number };
  };
}

export const pullAt = reader(PULLS, ListedPull.extend(Past.shape));
export const conversationAt = reader(ISSUES, ListedIssue.extend(Past.shape));
