// Blocks and trust live only in the store. A new store cannot tell that there were none.
import { z } from "zod";
import { isMaintainer, isSameAccount } from "../domain/account.ts";
import { REVIEW_TOPIC, topicOf } from "../domain/own.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { pullRecord } from "./record.ts";

export const StoreOrigin = z.object({
  format: z.literal(1),
  /** Reeve had written in the repository before this store knew of it, and nobody has acknowledged that yet. */
  isLost: z.boolean().optional(),
});

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "origin"), { schema: StoreOrigin, empty: { format: 1 } });

/** A record is stored before the comment that it accounts for. */
async function hasUnrecordedReview(repo: RepoContext): Promise<boolean> {
  const { wiring } = repo;
  for await (const { author, body, item } of wiring.forge.comments.recent()) {
    if (!author || topicOf(body) !== REVIEW_TOPIC) continue;
    if (item.kind === "pull" && (await pullRecord(wiring, item.number).load()).version !== undefined)
      continue;
    // Reeve may have had another account then. A stranger's marker is just text.
    if (
      author.isBot ||
      isSameAccount(author, wiring.forge.self) ||
      isMaintainer(await repo.permission(author))
    )
      return true;
  }
  return false;
}

/** The forge is asked once for each store and repository, before a new record can hide the loss. */
export async function isStoreLost(repo: RepoContext): Promise<boolean> {
  const document = documentOf(repo.wiring);
  const known = await document.load();
  if (known.value.isLost !== undefined) return known.value.isLost;
  const isLost = await hasUnrecordedReview(repo);
  return (await document.amend((origin) => ({ isLost, ...origin }), known)).value.isLost ?? isLost;
}

export async function acknowledgeStoreLoss(wiring: Wiring): Promise<void> {
  await documentOf(wiring).amend((origin) => ({ ...origin, isLost: false }));
}
