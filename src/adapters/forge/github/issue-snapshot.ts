import { z } from "zod";
import type { Issue, IssueSnapshot } from "../../../domain/issue.ts";
import type { Client } from "./client.ts";
import { ACTOR, ActorNode, LabelNames } from "./nodes.ts";
import { CLOSED_BY, commentsOn, LastActor, reopeningsOf } from "./paged-list.ts";
import { queryItem } from "./query.ts";

export const ISSUE_FIELDS = `number url state title body locked createdAt updatedAt author ${ACTOR}
  labels(first: 100) { nodes { name } } counted: comments(first: 1) { totalCount }`;

export const IssueNode = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(["OPEN", "CLOSED"]),
  title: z.string(),
  body: z.string(),
  locked: z.boolean(),
  createdAt: z.string(),
  updatedAt: z.string(),
  author: ActorNode,
  labels: LabelNames,
  counted: z.object({ totalCount: z.number() }),
});

export function issueOf({ state, counted, ...same }: z.infer<typeof IssueNode>): Issue {
  return { ...same, state: state === "OPEN" ? "open" : "closed", commentCount: counted.totalCount };
}

const comments = commentsOn("issue");
const reopenings = reopeningsOf("issue");

const SNAPSHOT = {
  fields: `${ISSUE_FIELDS} ${comments.firstPage} ${reopenings.firstPage} ${CLOSED_BY}`,
  schema: IssueNode.extend({ comments: comments.page, timelineItems: reopenings.page, closedBy: LastActor }),
};

/** One request, and one more for each further page of a list. */
export async function readIssueSnapshot(client: Client, number: number): Promise<IssueSnapshot> {
  const { data } = await queryItem(client, "issue", number, SNAPSHOT);
  const { comments: firstComments, timelineItems, closedBy, ...node } = data;
  return {
    issue: issueOf(node),
    comments: (await comments.whole(client, number, firstComments)).map(({ item }) => item),
    reopenedBy: await reopenings.whole(client, number, timelineItems),
    closedBy: node.state === "OPEN" ? undefined : closedBy,
  };
}
