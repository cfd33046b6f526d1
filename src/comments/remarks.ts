import type { Account } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import type { Review } from "../domain/pull.ts";
import { outline } from "./markdown/outline.ts";

/** A comment or a review's body. */
export type Remark = {
  id: string;
  author: Account | null;
  body: string;
  writtenAt: string;
  /** Its last edit, or else its writing. */
  at: string;
  url: string;
  stance?: Review["state"];
  isWithheld?: true;
};

/** A saved file may lack a time, which then comes before every other. */
export const timeOf = (at: string) => Date.parse(at) || 0;

/** What still counts as said, oldest first. */
export function remarksOf(comments: Comment[], reviews: Review[]): Remark[] {
  const fromReviews = reviews
    .map(reviewRemarkOf)
    .filter(({ stance, body }) => (stance === "commented" ? body.trim() : stance !== "dismissed"));
  // Reviews go first, so that an objection in the same second as an approval outlives it.
  return [...fromReviews, ...comments.filter(({ hidden }) => !hidden).map(remarkOf)].sort(
    (one, other) => timeOf(one.at) - timeOf(other.at),
  );
}

export function reviewRemarkOf({ submittedAt, state, ...review }: Review): Remark {
  // Hiding a review hides its words, and leaves its stance.
  const body = review.hidden ? "" : review.body;
  return {
    ...remarkOf({ ...review, id: `review-${review.id}`, body, createdAt: submittedAt }),
    stance: state,
  };
}

export function remarkOf({ id, author, body, createdAt, editedAt, url, isWithheld }: Comment): Remark {
  // A draft can be edited before it is published.
  const at = editedAt !== null && timeOf(editedAt) >= timeOf(createdAt) ? editedAt : createdAt;
  return { id, author, body, writtenAt: createdAt, at, url, ...(isWithheld && { isWithheld }) };
}

const MAX_QUOTED = 2_000;

/** Its first words without their markup: more than is shown, so that a secret is masked before it is cut. */
export function openingOf(body: string): string {
  const words = outline(body).passages.map(({ text }) => text);
  return (words.join("\n").trim() || body.trim()).slice(0, MAX_QUOTED);
}
