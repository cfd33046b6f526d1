import { z } from "zod";
import { isInOrAfterSecond } from "../seconds.ts";
import type { Client } from "./client.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { LastTime, pagedList, RENAMED } from "./paged-list.ts";
import { queryItem } from "./query.ts";

const labellings = pagedList(
  "issue",
  "timelineItems",
  "itemTypes: [LABELED_EVENT]",
  `... on LabeledEvent { id createdAt label { name } actor ${ACTOR} }`,
  z.object({
    id: z.string(),
    createdAt: z.string(),
    label: z.object({ name: z.string() }),
    actor: ActorNode,
  }),
);

const LABELLINGS = { fields: labellings.firstPage, schema: z.object({ timelineItems: labellings.page }) };

const EDITS = {
  fields: `lastEditedAt renamed: ${RENAMED}`,
  schema: z.object({ lastEditedAt: z.string().nullable(), renamed: LastTime }),
};

export async function lastLabelling(client: Client, issue: number, name: string) {
  const { data } = await queryItem(client, "issue", issue, LABELLINGS);
  const events = await labellings.whole(client, issue, data.timelineItems);
  const last = events.findLast(({ label }) => label.name.toLowerCase() === name.toLowerCase());
  return last && { id: last.id, by: last.actor, at: last.createdAt };
}

export async function editedSince(client: Client, issue: number, time: string): Promise<boolean> {
  const { lastEditedAt, renamed } = (await queryItem(client, "issue", issue, EDITS)).data;
  return [lastEditedAt, renamed].some((at) => at && isInOrAfterSecond(at, time));
}
