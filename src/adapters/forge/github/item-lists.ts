import { z } from "zod";
import type { Client } from "./client.ts";
import { ACTOR, ActorNode, COMMENT_FIELDS, CommentNode, nodesOf } from "./nodes.ts";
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

const EventActor = z.object({ actor: ActorNode }).transform(({ actor }) => actor);

export const commentsOn = (kind: ItemKind) => pagedList(kind, "comments", "", COMMENT_FIELDS, CommentNode);

export const reopeningsOf = (kind: ItemKind) =>
  pagedList(
    kind,
    "timelineItems",
    "itemTypes: [REOPENED_EVENT]",
    `... on ReopenedEvent { actor ${ACTOR} }`,
    EventActor,
  );

/** The field for an item's last event of any of these types. */
export function lastEvent(types: string[], fields = "createdAt"): string {
  const itemTypes = types.map((type) => type.replace(/\B[A-Z]/g, "_$&").toUpperCase());
  const nodes = types.map((type) => `... on ${type} { ${fields} }`);
  return `timelineItems(last: 1, itemTypes: [${itemTypes.join(" ")}]) { nodes { ${nodes.join(" ")} } }`;
}

export const RENAMED = lastEvent(["RenamedTitleEvent"]);
export const RETARGETED = lastEvent(["BaseRefChangedEvent", "AutomaticBaseChangeSucceededEvent"]);
export const CLOSED_BY = `closedBy: ${lastEvent(["ClosedEvent"], `actor ${ACTOR}`)}`;

export const LastTime = nodesOf(z.object({ createdAt: z.string() })).transform(
  ([last]) => last?.createdAt ?? null,
);
export const LastActor = nodesOf(EventActor).transform(([last]) => last ?? null);
