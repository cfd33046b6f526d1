import { z } from "zod";
import type { PullRequest } from "../domain/pull.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { type PullRecord, ReviewEntry } from "./record.ts";
import { isObjection, isProvisional, withReview } from "./reviews.ts";

type Case = { pull: PullRequest; record: PullRecord };

export const Objections = z.object({ format: z.literal(1), reviews: z.array(ReviewEntry) });

const documentOf = ({ store, forge }: Wiring, name: string) =>
  new Document(store, keyOf(forge, "objections", name), {
    schema: Objections,
    empty: { format: 1, reviews: [] },
  });

const isFinalObjection = (entry: ReviewEntry) => isObjection(entry) && !isProvisional(entry);

async function keepUnder(wiring: Wiring, name: string, entry: ReviewEntry): Promise<void> {
  await documentOf(wiring, name).amend((known) => ({ ...known, reviews: withReview(known.reviews, entry) }));
}

/**
 * Call it before a review is added to the record. An objection is also kept under its commit, so that a new
 * pull request from that is no fresh start. Those that the review pushes out of the record go under their code.
 */
export async function keepObjections(wiring: Wiring, { pull, record }: Case, entry: ReviewEntry) {
  if (isFinalObjection(entry)) await keepUnder(wiring, pull.head, entry);
  const kept = withReview(record.reviews, entry);
  for (const old of record.reviews.filter((one) => isFinalObjection(one) && !kept.includes(one)))
    await keepUnder(wiring, `${pull.number}_${old.code}`, old);
}

/** An objection to this code that the record does not hold. */
export async function objectionElsewhere(wiring: Wiring, { pull, record }: Case, code: string) {
  if (record.reviews.some((entry) => entry.code === code)) return undefined;
  for (const name of [pull.head, ...(record.reviews.length > 0 ? [`${pull.number}_${code}`] : [])]) {
    const { reviews } = (await documentOf(wiring, name).load()).value;
    const found = reviews.findLast((entry) => entry.code === code);
    if (found) return found;
  }
  return undefined;
}
