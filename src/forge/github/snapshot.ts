import { z } from "zod";
import type { PullSnapshot } from "../../domain/pull.ts";
import type { Client } from "./client.ts";
import {
  ACTOR,
  ActorNode,
  COMMENT_FIELDS,
  CommentNode,
  PULL_FIELDS,
  PullNode,
  pullOf,
  REVIEW_FIELDS,
  ReviewNode,
} from "./nodes.ts";
import { allPages, PAGE_INFO, type Page, pageOf, queryPull } from "./query.ts";
import { PROTECTION_FIELDS, ProtectionNode, readRequiredChecks } from "./required-checks.ts";
import { ROLLUP_FIELDS, RollupNode, readChecks } from "./rollup.ts";
import { StandingNode, type StandingQuery, standingOf } from "./standing.ts";

/** A list on a pull request, whose first page comes with the snapshot. */
function pagedList<T>(name: string, filter: string, nodeFields: string, node: z.ZodType<T>) {
  const field = (paging: string) =>
    `${name}(first: 100 ${filter} ${paging}) { ${PAGE_INFO} nodes { ${nodeFields} } }`;
  const page = pageOf(node);
  const next = { fields: `page: ${field("after: $after")}`, schema: z.object({ page }) };
  return {
    firstPage: field(""),
    page,
    whole: (client: Client, number: number, first: Page<T>) =>
      allPages(first, async (after) => (await queryPull(client, number, { ...next, after })).data.page),
  };
}

const comments = pagedList("comments", "", COMMENT_FIELDS, CommentNode);
const reviews = pagedList("reviews", "", REVIEW_FIELDS, ReviewNode);
const reopenings = pagedList(
  "timelineItems",
  "itemTypes: [REOPENED_EVENT]",
  `... on ReopenedEvent { actor ${ACTOR} }`,
  z.object({ actor: ActorNode }).transform(({ actor }) => actor),
);

const SNAPSHOT = {
  fields: `${PULL_FIELDS} ${ROLLUP_FIELDS} ${PROTECTION_FIELDS}
    ${comments.firstPage} ${reviews.firstPage} ${reopenings.firstPage}`,
  schema: z.object({
    ...PullNode.shape,
    ...StandingNode.shape,
    commits: RollupNode,
    protectedRef: ProtectionNode,
    comments: comments.page,
    reviews: reviews.page,
    timelineItems: reopenings.page,
  }),
  mayFail: ["commits", "protectedRef", "headRepository"],
};

/** One request, and one more for each further page of a list. */
export async function readSnapshot(
  client: Client,
  ask: StandingQuery,
  number: number,
): Promise<PullSnapshot> {
  const { data, faults } = await ask(number, SNAPSHOT);
  return {
    pull: pullOf(data),
    comments: await comments.whole(client, number, data.comments),
    reviews: (await reviews.whole(client, number, data.reviews)).filter((review) => review !== undefined),
    checks: await readChecks(client, data.headRefOid, data.commits, faults),
    requiredChecks: await readRequiredChecks(client, number, data.protectedRef, faults),
    ...standingOf(data),
    reopenedBy: await reopenings.whole(client, number, data.timelineItems),
  };
}
