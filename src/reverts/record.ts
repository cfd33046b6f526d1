import { z } from "zod";
import { Document, keyOf } from "../engine/documents.ts";
import { LogEntry } from "../engine/log.ts";
import type { Wiring } from "../engine/repo-context.ts";

/** Of each list. Only the first of the paths are ever shown. */
export const KEPT = 50;

const Tried = z.discriminatedUnion("result", [
  z.object({ result: z.literal("opened") }),
  z.object({ result: z.literal("undone") }),
  z.object({ result: z.literal("conflict"), paths: z.array(z.string()), count: z.number() }),
  z.object({ result: z.literal("refused"), refusal: z.string() }),
]);
export type Tried = z.infer<typeof Tried>;

/** What a merge added to its target: all that lies after `before`, up to `commit`. */
const Landing = z.object({ before: z.string(), commit: z.string(), isMergeCommit: z.boolean() });
export type Landing = z.infer<typeof Landing>;

/** What follows one merge. Whether something has been said or opened is read from the forge, and never from here. */
export const RevertRecord = z.object({
  format: z.literal(1),
  /** Null if it cannot be told. */
  landing: Landing.nullable().optional(),
  /** `failure` tells the attempt that was seen from a later one. Noted with the intent, so it is asked for once. */
  reruns: z.array(z.object({ key: z.string(), failure: z.string(), at: z.string(), isRefused: z.boolean() })),
  /** The comments and reverts that were sent, until the forge has answered. */
  unanswered: z.array(z.object({ kind: z.string(), id: z.string(), at: z.string() })).optional(),
  /** `cause` is the id of the command's comment, or `checks`. */
  tries: z.array(z.object({ cause: z.string(), tried: Tried })),
  reacted: z.array(z.string()).optional(),
  log: z.array(LogEntry),
  /** The day on which `reeve store prune` last dropped its detail. */
  prunedOn: z.string().optional(),
});
export type RevertRecord = z.infer<typeof RevertRecord>;

export const NO_RECORD: RevertRecord = { format: 1, reruns: [], tries: [], log: [] };

export function revertRecord({ store, forge }: Wiring, number: number): Document<RevertRecord> {
  return new Document(store, keyOf(forge, "reverts", number), { schema: RevertRecord, empty: NO_RECORD });
}
