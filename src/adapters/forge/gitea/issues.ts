import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import type { Issue, IssueSnapshot } from "../../../domain/issue.ts";
import { bestFirst, searchTerms } from "../issue-search.ts";
import { MOST_RECENTLY_CLOSED, oldestFirst } from "../listing.ts";
import type { Issues } from "../port.ts";
import type { Client } from "./client.ts";
import { readComments } from "./comments.ts";
import { Author, LabelReply, listOf, Time } from "./schemas.ts";
import { actorsOf, readTimeline } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";

const OPEN = "issues?type=issues&state=open";
const CLOSED = "issues?type=issues&state=closed";
const FOUND_PER_TERM = 50;
const DAY_MS = 24 * 3_600_000;

const IssueReply = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  title: z.string(),
  body: z.string(),
  user: Author,
  labels: listOf(LabelReply),
  is_locked: z.boolean(),
  comments: z.int(),
  created_at: Time,
  updated_at: Time,
  pull_request: z.object({}).nullish(),
});
const ListedIssue = IssueReply.transform(toIssue);

export function giteaIssues(client: Client): Issues {
  const setState = (number: number, state: Issue["state"]) =>
    client.write("PATCH", `issues/${number}`, { state });
  return {
    listOpen: () =>
      ifSwitchedOn(client, "issues", async () => oldestFirst(await client.list(OPEN, ListedIssue))),
    listRecentlyClosed: () => ifSwitchedOn(client, "issues", () => listRecentlyClosed(client)),
    snapshot: (number) => readSnapshot(client, number),
    search: (words) => ifSwitchedOn(client, "issues", () => search(client, searchTerms(words))),
    close: (number) => setState(number, "closed"),
    reopen: (number) => setState(number, "open"),
  };
}

/** Gitea sorts by creation only, so older issues are found by asking for the last day's updates. */
async function listRecentlyClosed(client: Client): Promise<Issue[]> {
  const newest = await client.list(CLOSED, ListedIssue, MOST_RECENTLY_CLOSED);
  const since = new Date(Date.now() - DAY_MS).toISOString();
  const updated = await client.list(`${CLOSED}&since=${since}`, ListedIssue);
  return oldestFirst([...newest, ...updated])
    .sort((one, other) => one.updatedAt.localeCompare(other.updatedAt))
    .slice(-MOST_RECENTLY_CLOSED)
    .reverse();
}

/** Gitea wants every word of a query to match, and does not rank. So each term is a search of its own. */
async function search(client: Client, terms: string[]): Promise<Issue[]> {
  const results: Issue[][] = [];
  for (const term of terms) {
    const path = `${OPEN}&q=${encodeURIComponent(term)}`;
    // The index lags behind an issue that was closed.
    results.push(
      (await client.list(path, ListedIssue, FOUND_PER_TERM)).filter(({ state }) => state === "open"),
    );
  }
  return bestFirst(results);
}

async function readSnapshot(client: Client, number: number): Promise<IssueSnapshot> {
  const reply = await client.find(`issues/${number}`, IssueReply);
  if (!reply || reply.pull_request) {
    throw new UsageError({
      place: `${client.slug}#${number}`,
      problem: "no such issue",
      cure: "Check the number: it may be a pull request's.",
    });
  }
  const [comments, timeline] = await Promise.all([
    readComments(client, number),
    readTimeline(client, number),
  ]);
  return {
    issue: toIssue(reply),
    comments,
    reopenedBy: actorsOf(timeline, "reopen"),
    closedBy: reply.state === "open" ? undefined : (actorsOf(timeline, "close").at(-1) ?? null),
  };
}

function toIssue(reply: z.infer<typeof IssueReply>): Issue {
  return {
    number: reply.number,
    url: reply.html_url,
    state: reply.state,
    title: reply.title,
    body: reply.body,
    author: reply.user,
    labels: reply.labels.map((label) => label.name),
    locked: reply.is_locked,
    commentCount: reply.comments,
    createdAt: reply.created_at,
    updatedAt: reply.updated_at,
  };
}
