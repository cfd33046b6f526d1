import { digest } from "../../domain/digest.ts";
import { objects } from "../../review/verdict.ts";
import { retryAfterFailure } from "../backoff.ts";
import type { Setup } from "../setup.ts";
import type { Inspection, ReviewEntry } from "./record.ts";

const KEPT_OBJECTIONS = 20;
const KEPT_OTHERS = 3;

export function reviewKey({ patch, subject }: Inspection, setup: Setup): string {
  return digest([patch, subject.description, subject.base, setup.reviewId]);
}

export const isObjection = ({ review, category }: ReviewEntry) => objects(review, category);

/** An objection to this code outranks any other review of it, so asking again is no way to an approval. */
export function reviewFor(reviews: ReviewEntry[], code: string, key: string): ReviewEntry | undefined {
  return (
    reviews.find((entry) => entry.code === code && isObjection(entry)) ??
    reviews.find((entry) => entry.key === key)
  );
}

export function withReview(reviews: ReviewEntry[], entry: ReviewEntry): ReviewEntry[] {
  const all = [...reviews.filter((other) => other.key !== entry.key || isObjection(other)), entry];
  return [
    ...all.filter(isObjection).slice(-KEPT_OBJECTIONS),
    ...all.filter((other) => !isObjection(other)).slice(-KEPT_OTHERS),
  ];
}

type Asking = { means: string; request: string | null };

/** When the model may be asked again about what it has been asked before. Undefined: not unprompted. */
export function nextAttempt(entry: ReviewEntry, { means, request }: Asking): Date | undefined {
  const { failure } = entry.review;
  if (!failure || isObjection(entry)) return undefined;
  if (entry.means !== means || (request !== null && request !== entry.request)) return new Date(0);
  return retryAfterFailure({ ...entry, failure });
}
