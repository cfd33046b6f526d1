// Blocks and trust live only in the store. A new store cannot tell that there were none.
import { z } from "zod";
import { isOwn } from "../../domain/own.ts";
import { Document, keyOf } from "../documents.ts";
import type { Wiring } from "../steward.ts";
import { REVIEW_TOPIC } from "./comment.ts";
import { pullRecord } from "./record.ts";

export const StoreOrigin = z.object({
  format: z.literal(1),
  /** Reeve had written in the repository before this store knew of it, and nobody has acknowledged that yet. */
  isLost: z.boolean().optional(),
});

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "origin"), { schema: StoreOrigin, empty: { format: 1 } });

/** A record is stored before the comment that it accounts for. */
async function hasUnrecordedReview(wiring: Wiring): Promise<boolean> {
  for await (const comment of wiring.forge.comments.recent()) {
    if (!isOwn(comment, wiring.forge, REVIEW_TOPIC)) continue;
    if ((await pullRecord(wiring, comment.item).load()).version === undefined) return true;
  }
  return false;
}

/** The forge is asked once for each store and repository, before a new record can hide the loss. */
export async function isStoreLost(wiring: Wiring): Promise<boolean> {
  const document = documentOf(wiring);
  const known = (await document.load()).value.isLost;
  if (known !== undefined) return known;
  const isLost = await hasUnrecordedReview(wiring);
  return (await document.amend((origin) => ({ isLost, ...origin }))).value.isLost ?? isLost;
}

export async function acknowledgeStoreLoss(wiring: Wiring): Promise<void> {
  await documentOf(wiring).amend((origin) => ({ ...origin, isLost: false }));
}
