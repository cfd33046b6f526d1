import type { Review } from "./pull.ts";

/** Each reviewer's last approval or request for changes. A comment leaves it; a dismissal clears it. */
export function stancesOf(reviews: Review[]): Review[] {
  const latest = new Map<string, Review>();
  for (const review of reviews) {
    // Deleted accounts cannot be told apart, so none of their reviews replaces another.
    if (review.state !== "commented") latest.set(review.author?.id ?? `review ${review.id}`, review);
  }
  return [...latest.values()].filter((review) => review.state !== "dismissed");
}
