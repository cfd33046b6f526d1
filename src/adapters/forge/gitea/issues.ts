import { z } from "zod";
import type { Issue } from "../../../domain/issue.ts";
import { searchIssues } from "../issue-search.ts";
import { MOST_RECENTLY_CLOSED, oldestFirst } from "../listing.ts";
import type { Issues } from "../port.ts";
import { noSuchItem } from "../refusals.ts";
import { itemOf } from "../rest-item.ts";
import type { Client } from "./client.ts";
import { readComments } from "./comments.ts";
import { ItemReply } from "./schemas.ts";
import { actorsOf, readTimeline } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";

const OPEN = "issues?type=issues&state=open";
const CLOSED = "issues?type=issues&state=closed";
const FOUND_PER_TERM = 50;
const DAY_MS = 24 * 3_600_000;

const IssueReply = ItemReply.extend({
  is_locked: z.boolean(),
  comments: z.int(),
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
    async snapshot(number) {
      const reply = await client.find(`issues/${number}`, IssueReply);
      if (!reply || reply.pull_request) throw noSuchItem(client.slug, "issue", number);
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
    },
    search: (words) => ifSwitchedOn(client, "issues", () => search(client, words)),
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
function search(client: Client, words: string[]): Promise<Issue[]> {
  return searchIssues(words, 1, ([term = ""]) =>
    client.list(`${OPEN}&q=${encodeURIComponent(term)}`, ListedIssue, FOUND_PER_TERM),
  );
}

function toIssue(reply: z.infer<typeof IssueReply>): Issue {
  return { ...itemOf(reply), locked: reply.is_locked, commentCount: reply.comments };
}
