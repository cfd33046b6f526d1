import { z } from "zod";
import type { Review, Thread } from "../../../domain/pull.ts";
import { REVIEW_STATES } from "../github/vocabulary.ts";
import { commentsOf, SavedComment, writingOf } from "./item.ts";
import type { People } from "./people.ts";
import { Flag, Id, inTimeOrder, listOf, maybe, oneOf, Text, Time } from "./values.ts";

export const SavedReview = SavedComment.extend({
  /** Required: a review without one may be a request for changes. */
  state: oneOf(["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]),
  submittedAt: Time,
  commit: maybe(z.object({ oid: Text })),
});
type SavedReview = z.infer<typeof SavedReview>;

export const SavedThread = z.object({
  id: Id,
  path: Text,
  line: maybe(z.int()),
  originalLine: maybe(z.int()),
  diffSide: Text,
  isResolved: Flag,
  isOutdated: Flag,
  comments: listOf(SavedComment),
});

/** gh gives no ids in `latestReviews`, so its repeats of `reviews` are known by what they say. */
export function reviewsOf(all: SavedReview[], latest: SavedReview[], people: People): Review[] {
  const keyOf = ({ author, state, submittedAt }: SavedReview) =>
    JSON.stringify([people.accountOf(author)?.id, state, submittedAt]);
  const known = new Set(all.map(keyOf));
  const reviews = [...all, ...latest.filter((review) => !known.has(keyOf(review)))];
  return inTimeOrder(reviews, (review) => review.submittedAt ?? review.createdAt).flatMap(
    ({ item, time, index }) => {
      if (item.state === "PENDING") return [];
      const review = {
        state: REVIEW_STATES[item.state],
        commit: item.commit?.oid ?? null,
        submittedAt: time,
      };
      return { ...writingOf(item, `reviews[${index}]`, people), ...review };
    },
  );
}

export function threadsOf(saved: z.infer<typeof SavedThread>[], people: People): Thread[] {
  return saved.map(({ comments = [], ...thread }, index) => {
    const id = thread.id ?? `reviewThreads[${index}]`;
    return {
      id,
      path: thread.path ?? "",
      line: thread.line ?? thread.originalLine ?? null,
      ...(thread.diffSide === "LEFT" && { side: "old" as const }),
      resolved: thread.isResolved ?? false,
      outdated: thread.isOutdated ?? false,
      // A thread that was saved without its comments is still open.
      comments: commentsOf(comments.length > 0 ? comments : [{}], people, id),
    };
  });
}
