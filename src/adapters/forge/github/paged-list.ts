import { z } from "zod";
import type { Client } from "./client.ts";
import { ACTOR, ActorNode, COMMENT_FIELDS, CommentNode } from "./nodes.ts";
import { allPages, type ItemKind, PAGE_INFO, type Page, pageOf, queryItem } from "./query.ts";

/** A list on an issue or pull request, whose first page comes with the snapshot. */
export function pagedList<T>(
  kind: ItemKind,
  name: string,
  filter: string,
  nodeFields: string,
  node: z.ZodType<T>,
) {
  const field = (paging: string) =>
    `${name}(first: 100 ${filter} ${paging}) { ${PAGE_INFO} nodes { ${nodeFields} } }`;
  const page = pageOf(node);
  const next = { fields: `page: ${field("after: $after")}`, schema: z.object({ page }) };
  return {
    firstPage: field(""),
    page,
    whole: (client: Client, number: number, first: Page<T>) =>
      allPages(first, async (after) => (await queryItem(client, kind, number, { ...next, after })).data.page),
  };
}

export const EventActor = z.object({ actor: ActorNode }).transform(({ actor }) => actor);

export const commentsOn = (kind: ItemKind) => pagedList(kind, "comments", "", COMMENT_FIELDS, CommentNode);

export const reopeningsOf = (kind: ItemKind) =>
  pagedList(
    kind,
    "timelineItems",
    "itemTypes: [REOPENED_EVENT]",
    `... on ReopenedEvent { actor ${ACTOR} }`,
    EventActor,
  );
