import { z } from "zod";
import type { Ending, PullSnapshot } from "../../../domain/pull.ts";
import type { Client } from "./client.ts";
import { CLOSED_BY, commentsOn, LastActor, pagedList, reopeningsOf } from "./item-lists.ts";
import { MergeStateNode, mergeStateOf } from "./merge-state.ts";
import {
  ACTOR,
  ActorNode,
  PULL_FIELDS,
  PullNode,
  PullState,
  pullOf,
  REVIEW_FIELDS,
  ReviewNode,
  withInsiders,
} from "./nodes.ts";
import { type Answer, isUnder } from "./query.ts";
import { GROUP, readQueue } from "./queue.ts";
import { PROTECTION_FIELDS, ProtectionNode, readRequirements } from "./required-checks.ts";
import { ROLLUP_FIELDS, RollupNode, readChecks } from "./rollup.ts";
import { readThreads, THREAD_FIELDS, ThreadNode } from "./threads.ts";
import { reviewDecisionOf } from "./vocabulary.ts";

const ENDING_FIELDS = `closedAt mergedAt mergedBy ${ACTOR} mergeCommit { oid } ${CLOSED_BY}`;

const EndingNode = z.object({
  state: PullState,
  updatedAt: z.string(),
  closedAt: z.string().nullable(),
  mergedAt: z.string().nullable(),
  mergedBy: ActorNode,
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  closedBy: LastActor,
});

const comments = commentsOn("pull");
const reviews = pagedList("pull", "reviews", "", REVIEW_FIELDS, ReviewNode);
const threads = pagedList("pull", "reviewThreads", "", THREAD_FIELDS, ThreadNode);
const reopenings = reopeningsOf("pull");

export const SNAPSHOT = {
  fields: `${PULL_FIELDS} authorAssociation ${ROLLUP_FIELDS} ${PROTECTION_FIELDS} ${ENDING_FIELDS}
    ${comments.firstPage} ${reviews.firstPage} ${threads.firstPage} ${reopenings.firstPage}`,
  schema: z.object({
    ...PullNode.shape,
    ...MergeStateNode.shape,
    ...EndingNode.shape,
    authorAssociation: z.string(),
    commits: RollupNode,
    protectedRef: ProtectionNode,
    comments: comments.page,
    reviews: reviews.page,
    reviewThreads: threads.page,
    timelineItems: reopenings.page,
  }),
  mayFail: ["commits", "protectedRef", "headRepository"],
};

/** Completes an answer to `SNAPSHOT`, with one request for each further page of a list. */
export async function completeSnapshot(
  client: Client,
  { data, faults }: Answer<z.infer<typeof SNAPSHOT.schema>>,
): Promise<{ snapshot: PullSnapshot; insiders: Set<string> }> {
  const { number } = data;
  const pull = withInsiders(pullOf(data), data.authorAssociation);
  const said = await comments.whole(client, number, data.comments);
  const submitted = (await reviews.whole(client, number, data.reviews)).filter(
    (review) => review !== undefined,
  );
  const inline = await readThreads(client, await threads.whole(client, number, data.reviewThreads));
  const ofHead = faults.filter((fault) => !isUnder(fault, GROUP));
  const checks = await readChecks(client, data.headRefOid, data.commits?.nodes[0]?.commit, ofHead);
  return {
    snapshot: {
      pull: pull.item,
      comments: said.map(({ item }) => item),
      reviews: submitted.map(({ item }) => item),
      threads: inline.map(({ item }) => item),
      reviewDecision: reviewDecisionOf(data.reviewDecision),
      ...(Array.isArray(checks) ? { checks } : { checks: undefined, checksUnread: checks }),
      ...(await readRequirements(client, number, data.protectedRef, faults)),
      ...mergeStateOf(data),
      reopenedBy: await reopenings.whole(client, number, data.timelineItems),
      ending: endingOf(data),
      queue: await readQueue(client, data, faults),
    },
    insiders: new Set([pull, ...said, ...submitted, ...inline].flatMap(({ insiders }) => insiders)),
  };
}

function endingOf(node: z.infer<typeof EndingNode>): Ending | undefined {
  if (node.state === "open") return undefined;
  const at = node.mergedAt ?? node.closedAt ?? node.updatedAt;
  if (node.state === "closed") return { at, by: node.closedBy };
  return { at, by: node.mergedBy, ...(node.mergeCommit && { commit: node.mergeCommit.oid }) };
}
