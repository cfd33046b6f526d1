import type { ModelFailure } from "../domain/review.ts";
import { retryAfterFailure } from "../engine/backoff.ts";
import type { Setup } from "../engine/setup.ts";
import { objects } from "../review/verdict.ts";
import { digest } from "../text/digest.ts";
import type { IsDismissed } from "./commands/dismiss.ts";
import type { CommandEntry, Inspection, ReviewEntry } from "./record.ts";

const KEPT_OBJECTIONS = 20;
const KEPT_OTHERS = 3;

/** A hash of all that a review depends on besides the patch. While it stays, what has been read stays read. */
export function reviewSettingsHash({ subject }: Inspection, setup: Setup): string {
  return digest([subject.description, subject.base, setup.reviewId]);
}

export function covers(entry: ReviewEntry, inspection: Inspection, setup: Setup): boolean {
  return entry.patch === inspection.patch && entry.terms === reviewSettingsHash(inspection, setup);
}

export function isObjection({ review, category }: ReviewEntry, isDismissed?: IsDismissed): boolean {
  return objects(review, category, isDismissed);
}

/** It failed, and has only handed on what was open before. The next attempt starts from where it did. */
export function isProvisional({ review: { failure, hasObjected } }: ReviewEntry): boolean {
  return failure !== null && !hasObjected;
}

/** The failure that another attempt may mend. Once the review has objected, its failure no longer matters. */
export function setbackOf(entry: ReviewEntry, isDismissed: IsDismissed): ModelFailure | undefined {
  const hasObjected = !isProvisional(entry) && isObjection(entry, isDismissed);
  return hasObjected ? undefined : (entry.review.failure ?? undefined);
}

/** An objection to this code outranks any other review of it, so asking again is no way to an approval. */
export function reviewFor(
  reviews: ReviewEntry[],
  inspection: Inspection,
  setup: Setup,
  isDismissed: IsDismissed,
) {
  // A failed review has only handed on older findings, and under other settings must not keep the model from being asked.
  const counts = (entry: ReviewEntry) => !isProvisional(entry) || covers(entry, inspection, setup);
  return (
    reviews.findLast(
      (entry) => entry.code === inspection.code && counts(entry) && isObjection(entry, isDismissed),
    ) ?? reviews.findLast((entry) => covers(entry, inspection, setup))
  );
}

/** Oldest first, and bounded. */
export function withReview(reviews: ReviewEntry[], entry: ReviewEntry): ReviewEntry[] {
  const isReplaced = (other: ReviewEntry) =>
    isProvisional(other) ||
    (other.patch === entry.patch && other.terms === entry.terms && !isObjection(other));
  const all = [...reviews.filter((other) => !isReplaced(other)), entry];
  const kept = new Set([
    ...all.filter((one) => isObjection(one)).slice(-KEPT_OBJECTIONS),
    ...all.filter((one) => !isObjection(one)).slice(-KEPT_OTHERS),
  ]);
  return all.filter((one) => kept.has(one));
}

export const isFull = (request: CommandEntry | undefined) => /^full\b/i.test(request?.argument ?? "");

/** `request` is a `/reeve review` that no review has answered yet. */
type Asking = { modelSettings: string; request: CommandEntry | undefined; isDismissed: IsDismissed };

/** When the model may be asked again about what it has been asked before. Undefined: not unprompted. */
export function nextAttempt(
  entry: ReviewEntry,
  { modelSettings, request, isDismissed }: Asking,
): Date | undefined {
  const failure = setbackOf(entry, isDismissed);
  if (isFull(request)) return new Date(0);
  if (!failure) return undefined;
  return request || entry.means !== modelSettings ? new Date(0) : retryAfterFailure({ ...entry, failure });
}
