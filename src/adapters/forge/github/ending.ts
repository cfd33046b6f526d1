import { z } from "zod";
import type { Ending } from "../../../domain/pull.ts";
import { ACTOR, ActorNode, PullState } from "./nodes.ts";
import { CLOSED_BY, LastActor } from "./paged-list.ts";

export const ENDING_FIELDS = `closedAt mergedAt mergedBy ${ACTOR} mergeCommit { oid } ${CLOSED_BY}`;

export const EndingNode = z.object({
  state: PullState,
  updatedAt: z.string(),
  closedAt: z.string().nullable(),
  mergedAt: z.string().nullable(),
  mergedBy: ActorNode,
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  closedBy: LastActor,
});

export function endingOf(node: z.infer<typeof EndingNode>): Ending | undefined {
  if (node.state === "open") return undefined;
  const at = node.mergedAt ?? node.closedAt ?? node.updatedAt;
  if (node.state === "closed") return { at, by: node.closedBy };
  return { at, by: node.mergedBy, ...(node.mergeCommit && { commit: node.mergeCommit.oid }) };
}
