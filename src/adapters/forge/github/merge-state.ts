import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullSnapshot } from "../../../domain/pull.ts";
import type { Client } from "./client.ts";
import { type Answer, type PullQuery, queryPull } from "./query.ts";
import { GROUP, QUEUE_FIELDS, QueueNode } from "./queue.ts";
import { conflictsOf, protectionOf } from "./vocabulary.ts";

const MERGE_STATE_FIELDS = "mergeable mergeStateStatus reviewDecision";
const STACK_FIELDS = `stackEntry {
  position stack { baseRefName entries(first: 100) { nodes { position pullRequest { state } } } }
}`;

/** What an older Enterprise Server lacks, and how it says so. */
const NEWER_FIELDS = [
  { fields: STACK_FIELDS, complaint: /'stackEntry' doesn't exist/ },
  { fields: QUEUE_FIELDS, complaint: /'(isMergeQueueEnabled|mergeQueueEntry)' doesn't exist/ },
];

const StackEntry = z.object({
  position: z.number(),
  pullRequest: z.object({ state: z.string() }).nullable(),
});
const Stack = z.object({ baseRefName: z.string(), entries: z.object({ nodes: z.array(StackEntry) }) });

export const MergeStateNode = QueueNode.extend({
  baseRefName: z.string(),
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string().nullable(),
  stackEntry: z.object({ position: z.number(), stack: Stack.nullable() }).nullish(),
});
type MergeStateNode = z.infer<typeof MergeStateNode>;

type MergeState = Pick<PullSnapshot, "conflicts" | "protection" | "stacked">;

/** Positions stay as they are when the bottom merges. The lowest that is left then targets the stack's base. */
function hasOthersBelow({ stackEntry, baseRefName }: MergeStateNode): boolean {
  if (!stackEntry) return false;
  const { position, stack } = stackEntry;
  if (!stack) return position > 1;
  const below = stack.entries.nodes.filter((entry) => entry.position < position);
  return (
    stack.baseRefName !== baseRefName ||
    below.some((entry) => (entry.pullRequest?.state ?? "OPEN") === "OPEN")
  );
}

export function mergeStateOf(node: MergeStateNode): MergeState {
  const stacked = hasOthersBelow(node);
  const conflicts = conflictsOf(node.mergeable);
  // GitHub may stop working these out for a queued pull request. The queue ejects one that fails them.
  if (node.mergeQueueEntry) {
    return { conflicts: conflicts === "unknown" ? "none" : conflicts, protection: "satisfied", stacked };
  }
  const protection = protectionOf(node.mergeStateStatus, node.reviewDecision);
  // A queue tests the change on the target's tip itself, so it takes a branch that is behind.
  const mayEnqueue = node.isMergeQueueEnabled && protection === "behind";
  return { conflicts, protection: mayEnqueue ? "satisfied" : protection, stacked };
}

/** Reads fields of a pull request together with those of `MergeStateNode`. */
export type MergeStateQuery = <T extends MergeStateNode>(
  number: number,
  asked: PullQuery<T>,
) => Promise<Answer<T>>;

/** A server rejects a whole query that names a field it lacks, and is not asked for that field again. */
export function createMergeStateQuery(client: Client): MergeStateQuery {
  const offered = new Set(NEWER_FIELDS);
  const queryState: MergeStateQuery = async (number, asked) => {
    const tried = [...offered];
    const fields = [asked.fields, MERGE_STATE_FIELDS, ...tried.map((newer) => newer.fields)].join(" ");
    try {
      return await queryPull(client, number, {
        ...asked,
        fields,
        mayFail: [...(asked.mayFail ?? []), GROUP],
      });
    } catch (error) {
      const lacked =
        error instanceof ServiceError && tried.find(({ complaint }) => complaint.test(error.message));
      if (!lacked) throw error;
      offered.delete(lacked);
      return queryState(number, asked);
    }
  };
  return queryState;
}
