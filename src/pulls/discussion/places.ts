import { answeredId } from "../../comments/addressing.ts";
import { reviewRemarkOf, timeOf } from "../../comments/remarks.ts";
import type { Comment } from "../../domain/comment.ts";
import { type Identity, isOwn } from "../../domain/own.ts";
import type { PullSnapshot, Thread } from "../../domain/pull.ts";
import { groupBy } from "../../text/group-by.ts";

/** A thread, or with none the pull request's own conversation, and all that was said there, oldest first. */
export type Place = { thread: Thread | undefined; comments: Comment[] };

/** An answer that the forge could not put into its thread belongs there all the same. */
export function placesIn({ comments, reviews, threads }: PullSnapshot, identity: Identity): Place[] {
  const threadOf = new Map(
    threads.flatMap((thread) => thread.comments.map(({ id }) => [id, thread] as const)),
  );
  const ordinary = groupBy(comments, (comment) => threadOf.get(answeredId(comment, identity) ?? ""));
  const bodies = reviews
    .filter((review) => review.body.trim() !== "" && !isOwn(review, identity))
    .map((review) => ({ ...review, id: reviewRemarkOf(review).id, createdAt: review.submittedAt }));
  return [undefined, ...threads].map((thread) => ({
    thread,
    comments: [...(thread?.comments ?? bodies), ...(ordinary.get(thread) ?? [])].sort(
      (one, other) => timeOf(one.createdAt) - timeOf(other.createdAt),
    ),
  }));
}
