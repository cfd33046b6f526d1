// Reeve's account sees confidential issues, and all that Reeve writes may be public. So none gets past this file.
import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import type { Issue } from "../../../domain/issue.ts";
import { unreadable } from "../http.ts";
import { searchIssues } from "../issue-search.ts";
import { MOST_RECENTLY_CLOSED, oldestFirst } from "../listing.ts";
import type { Issues } from "../port.ts";
import { noSuchItem } from "../refusals.ts";
import type { Client } from "./client.ts";
import { isPublic, readNotes, toComment } from "./notes.ts";
import { Author, ItemReply, itemOf } from "./schemas.ts";

const FOUND_PER_TERM = 50;

const IssueReply = ItemReply.extend({
  state: z.enum(["opened", "closed"]),
  confidential: z.boolean(),
  discussion_locked: z.boolean().nullish(),
  user_notes_count: z.int(),
  closed_by: Author,
});

const StateEvent = z.object({ user: Author, state: z.string() });

const Access = z.object({
  visibility: z.string().optional(),
  issues_access_level: z.string().optional(),
  merge_requests_access_level: z.string().optional(),
});

export function gitlabIssues(client: Client): Issues {
  async function list(query: string, most?: number): Promise<Issue[]> {
    try {
      const found = await client.list(`issues?confidential=false&${query}`, IssueReply, most);
      return found.filter(({ confidential }) => !confidential).map(toIssue);
    } catch (error) {
      unreadable(error);
      if ((await client.get("", Access)).issues_access_level === "disabled") return [];
      throw error;
    }
  }
  const change = (number: number, event: "close" | "reopen") =>
    client.write("PUT", `issues/${number}`, { state_event: event });
  return {
    listOpen: async () => oldestFirst(await list("state=opened")),
    listRecentlyClosed: () => list("state=closed&order_by=updated_at&sort=desc", MOST_RECENTLY_CLOSED),
    async snapshot(number) {
      const item = { kind: "issue", number } as const;
      const reply = await readIssue(client, number);
      const [notes, events] = await Promise.all([
        readNotes(client, item),
        client.list(`issues/${number}/resource_state_events`, StateEvent),
      ]);
      return {
        issue: toIssue(reply),
        comments: notes.filter(isPublic).map((note) => toComment(client, item, note)),
        reopenedBy: events.filter(({ state }) => state === "reopened").map(({ user }) => user),
        closedBy: reply.state === "opened" ? undefined : reply.closed_by,
      };
    },
    async areMembersOnly() {
      const access = await client.get("", Access);
      const arePullsOpen =
        access.visibility !== "private" && access.merge_requests_access_level !== "private";
      return arePullsOpen && access.issues_access_level === "private";
    },
    // GitLab wants every word of a query to match. So each term is a search of its own.
    search: (words) =>
      searchIssues(words, 1, ([term = ""]) =>
        list(`state=opened&search=${encodeURIComponent(term)}`, FOUND_PER_TERM),
      ),
    close: (number) => change(number, "close"),
    reopen: (number) => change(number, "reopen"),
  };
}

export async function readIssue(client: Client, number: number) {
  const reply = await client.find(`issues/${number}`, IssueReply);
  if (!reply) throw noSuchItem(client.slug, "issue", number);
  if (!reply.confidential) return reply;
  throw new UsageError({
    place: `${client.slug}#${number}`,
    problem: "the issue is confidential, so Reeve leaves it alone",
    cure: "Handle it by hand, or turn its confidentiality off.",
  });
}

function toIssue(reply: z.infer<typeof IssueReply>): Issue {
  return {
    ...itemOf(reply),
    state: reply.state === "opened" ? "open" : "closed",
    locked: reply.discussion_locked ?? false,
    commentCount: reply.user_notes_count,
  };
}
