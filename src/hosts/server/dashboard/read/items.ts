import { z } from "zod";
import { PRIORITIES } from "../../../../domain/condition.ts";
import { NEEDS, type Need, type Overview } from "../../../../domain/overview.ts";
import { StoredUsage } from "../../../../domain/review.ts";
import { storedUnder } from "../../../../engine/documents.ts";
import { LogEntry } from "../../../../engine/log.ts";
import { NumberPage } from "../../../../engine/number-set.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../../../engine/repository-record.ts";
import { ISSUES, IssueOverview, IssueRecord } from "../../../../issues/record.ts";
import { PullOverview } from "../../../../pulls/overview-schema.ts";
import { OPEN_PULLS, PULLS } from "../../../../pulls/record.ts";
import { nameOf, type Records, type Repository, readerOf } from "./records.ts";

type Kind = typeof PULLS | typeof ISSUES;
export type Item = Overview & { kind: Kind; repository: Repository; number: number };
export type Pull = Item & PullOverview;
export type Conversation = Item & IssueOverview & Pick<IssueRecord, "conversation" | "replySeconds">;
export type NeedingPerson = Item & { need: Need };

const ListedPull = z.object({ overview: PullOverview.optional() });
const ListedIssue = IssueRecord.in.pick({ conversation: true, replySeconds: true }).extend({
  overview: IssueOverview.optional(),
});
const Past = z.object({ log: z.array(LogEntry), usage: StoredUsage, prunedOn: z.string().optional() });
export type Past = z.infer<typeof Past>;

/** A record is some tens of kilobytes, and these keep under one. */
const pullRow = readerOf(
  z.object({
    overview: PullOverview.extend({
      gate: z
        .object({ rule: z.string(), state: z.enum(["pass", "wait", "block"]), why: z.string() })
        .nullable(),
      readiness: z
        .object({ priority: z.enum(PRIORITIES) })
        .transform(({ priority }): Pull["readiness"] => ({ priority, blockers: [], unlisted: 0 }))
        .nullable(),
    }).optional(),
  }),
);
const issueRow = readerOf(ListedIssue);

/** Times are in ISO 8601, but a forge may give them in its own zone. */
function newestFirst<T extends Item>(items: T[], rank = (_one: T) => 0): T[] {
  return items
    .map((one) => ({ one, rank: rank(one), at: Date.parse(one.createdAt) }))
    .sort((a, b) => a.rank - b.rank || b.at - a.at || b.one.number - a.one.number)
    .map(({ one }) => one);
}

async function pullsIn(records: Records, repository: Repository, isWanted?: (name: string) => boolean) {
  const pulls: Pull[] = [];
  for (const [name, { overview }] of await records.all(`${repository.scope}/${PULLS}/`, pullRow, isWanted)) {
    // The spread goes last: V8 takes many times longer to add fields to a copy.
    if (overview) pulls.push({ kind: PULLS, repository, number: Number(name), ...overview });
  }
  return pulls;
}

/**
 * Newest first, without their blockers and their gates' parts, which `inFull` adds. `unseen` counts those that the
 * loop has listed, and has not looked at.
 */
export async function openPulls(records: Records, repositories: Repository[]) {
  const found: Pull[][] = [];
  let unseen = 0;
  for (const repository of repositories.map(nameOf)) {
    const listed = new Set<string>();
    for await (const page of storedUnder(records.store, `${repository.scope}/${OPEN_PULLS}/`)) {
      for (const number of records.parse(page, NumberPage)?.numbers ?? []) listed.add(String(number));
    }
    const seen = await pullsIn(records, repository, (name) => listed.has(name));
    found.push(seen.filter(({ state }) => state === "open"));
    for (const { number } of seen) listed.delete(String(number));
    for (const name of listed) if (!records.unreadable.has(`${repository.scope}/${PULLS}/${name}`)) unseen++;
  }
  return { pulls: newestFirst(found.flat()), unseen };
}

/** Open and ended, and otherwise as `openPulls` gives them. */
export async function allPulls(records: Records, repositories: Repository[]): Promise<Pull[]> {
  const found: Pull[][] = [];
  for (const repository of repositories.map(nameOf)) found.push(await pullsIn(records, repository));
  return newestFirst(found.flat());
}

/** For the rows of one page. */
export async function inFull(records: Records, pulls: Pull[]): Promise<Pull[]> {
  const full: Pull[] = [];
  for (const pull of pulls) {
    const record = await records.get(`${pull.repository.scope}/${PULLS}/${pull.number}`, ListedPull);
    full.push({ ...pull, ...record?.overview });
  }
  return full;
}

/** The open ones first, and the newest first among each. */
export async function conversations(records: Records, repositories: Repository[]): Promise<Conversation[]> {
  const all: Conversation[] = [];
  for (const repository of repositories.map(nameOf)) {
    for (const [name, { overview, conversation, replySeconds }] of await records.all(
      `${repository.scope}/${ISSUES}/`,
      issueRow,
    )) {
      if (overview)
        all.push({ kind: ISSUES, repository, number: Number(name), conversation, replySeconds, ...overview });
    }
  }
  return newestFirst(all, (one) => (one.need || isUnderway(one) ? 0 : 1));
}

/** How many of those that were open at the last sweep are not among `known`. */
export async function issuesLeftAlone(records: Records, repositories: Repository[], known: Conversation[]) {
  const recorded = new Set(known.map(({ repository, number }) => `${repository.scope}/${number}`));
  let amount = 0;
  for (const { scope } of repositories) {
    const { issues = [] } = (await records.get(`${scope}/${REPOSITORY}`, REPOSITORY_RECORD.schema)) ?? {};
    amount += issues.filter((number) => !recorded.has(`${scope}/${number}`)).length;
  }
  return amount;
}

export const isUnderway = ({ state, turn }: Conversation) => state === "open" && turn !== "nobody";

/** The most urgent kind first, and within a kind whoever has waited longest. */
export function needingPerson(items: Item[]): NeedingPerson[] {
  const needing = items.flatMap(
    ({ title, url, author, createdAt, state, reason, hold, need, kind, repository, number }) =>
      need ? { title, url, author, createdAt, state, reason, hold, need, kind, repository, number } : [],
  );
  return newestFirst(needing, ({ need }) => -NEEDS.indexOf(need.kind)).reverse();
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
