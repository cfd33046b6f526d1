import { z } from "zod";
import type { Issue } from "../../../domain/issue.ts";
import { MOST_FOUND, searchIssues } from "../issue-search.ts";
import { MOST_RECENTLY_CLOSED, oldestFirst } from "../listing.ts";
import type { Issues } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { CLOSED_BY, commentsOn, LastActor, reopeningsOf } from "./item-lists.ts";
import { ListedIssue } from "./listed.ts";
import { ITEM_FIELDS, ItemNode } from "./nodes.ts";
import { query, queryItem } from "./query.ts";

const ISSUE_FIELDS = `${ITEM_FIELDS} locked counted: comments(first: 1) { totalCount }`;

const IssueNode = ItemNode.extend({
  state: z.enum(["OPEN", "CLOSED"]),
  locked: z.boolean(),
  counted: z.object({ totalCount: z.number() }),
});

const comments = commentsOn("issue");
const reopenings = reopeningsOf("issue");

const SNAPSHOT = {
  fields: `${ISSUE_FIELDS} ${comments.firstPage} ${reopenings.firstPage} ${CLOSED_BY}`,
  schema: IssueNode.extend({ comments: comments.page, timelineItems: reopenings.page, closedBy: LastActor }),
};

const ISSUES = "/repos/{owner}/{repo}/issues";
const SWITCHED_OFF = 410;
/** GitHub allows five operators. */
const TERMS_PER_SEARCH = 6;
/** Pull requests take up much of the page. */
const CLOSED_PAGE = { state: "closed", sort: "updated", direction: "desc", per_page: 100 };

// In this type of search, unlike `ISSUE_ADVANCED`, qualifiers hold for every side of an OR.
const SEARCH = {
  what: "the search for issues",
  text: `query($search: String!) {
    search(type: ISSUE, query: $search, first: ${MOST_FOUND}) { nodes { ... on Issue { ${ISSUE_FIELDS} } } }
  }`,
  schema: z.object({ search: z.object({ nodes: z.array(IssueNode.transform(issueOf).nullable()) }) }),
};

export function createIssues(client: Client, webUrl: string): Issues {
  const update = async (number: number, fields: object) => {
    await client.write(`PATCH ${ISSUES}/{issue_number}`, { issue_number: number, ...fields });
  };
  return {
    listOpen: async () => oldestFirst(await issuesIn(client.list(ISSUES, { state: "open" }, ListedIssue))),
    async listRecentlyClosed() {
      const closed = await issuesIn(client.get(ISSUES, CLOSED_PAGE, z.array(ListedIssue)));
      return closed.slice(0, MOST_RECENTLY_CLOSED);
    },
    /** One request, and one more for each further page of a list. */
    async snapshot(number) {
      const { data } = await queryItem(client, "issue", number, SNAPSHOT);
      const { comments: firstComments, timelineItems, closedBy, ...node } = data;
      return {
        issue: issueOf(node),
        comments: (await comments.whole(client, number, firstComments)).map(({ item }) => item),
        reopenedBy: await reopenings.whole(client, number, timelineItems),
        closedBy: node.state === "OPEN" ? undefined : closedBy,
      };
    },
    search: (words) => searchIssues(words, TERMS_PER_SEARCH, (terms) => search(client, webUrl, terms)),
    close: (number, reason) => update(number, { state: "closed", state_reason: reason.replace("-", "_") }),
    reopen: (number) => update(number, { state: "open" }),
  };
}

async function issuesIn(listing: Promise<(Issue | undefined)[]>): Promise<Issue[]> {
  const items: (Issue | undefined)[] = await listing.catch(onStatus([SWITCHED_OFF], () => []));
  return items.filter((item) => item !== undefined);
}

async function search(client: Client, webUrl: string, terms: string[]): Promise<Issue[]> {
  const variables = {
    search: `repo:${client.slug} is:issue is:open ${terms.map((term) => `"${term}"`).join(" OR ")}`,
  };
  const found = (await query(client, { ...SEARCH, variables })).data.search.nodes;
  // The index lags behind an issue that was moved or deleted.
  return found.filter((issue) => issue !== null).filter(({ url }) => url.startsWith(`${webUrl}/`));
}

function issueOf({ state, counted, ...same }: z.infer<typeof IssueNode>): Issue {
  return { ...same, state: state === "OPEN" ? "open" : "closed", commentCount: counted.totalCount };
}
