import { z } from "zod";
import { type Account, isSameAccount } from "../../../domain/account.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { Review } from "../../../domain/pull.ts";
import { UNFINISHED_REVIEW } from "../anchors.ts";
import type { LineComment, NewReview, Outcome, Reviews } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import { CommentReply, editedAtOf } from "./comments.ts";
import { complaintOf, isRefusal, parseReply, refusalIn } from "./replies.ts";
import { Author, Id, listOf, Time } from "./schemas.ts";
import { readTimelineUntil, type TimelineEvent } from "./timeline.ts";

const ReviewReply = z.object({
  id: Id,
  user: Author,
  state: z.string(),
  body: z.string(),
  commit_id: z.string(),
  dismissed: z.boolean(),
  /** Counts for branch protection. */
  official: z.boolean(),
  stale: z.boolean(),
  submitted_at: Time,
  updated_at: Time,
  comments_count: z.int(),
  html_url: z.string(),
});
export type ReviewReply = z.infer<typeof ReviewReply>;

const STATES: Record<string, Review["state"]> = {
  APPROVED: "approved",
  REQUEST_CHANGES: "changes-requested",
  COMMENT: "commented",
};

/** Gitea takes any other word, GitHub's `APPROVE` included, as the start of a pending review. */
const EVENTS = { approve: "APPROVED", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

export function giteaReviews(client: Client, self: Account): Reviews {
  return {
    submit: (number, review) => submitReview(client, self, number, review),
    async dismiss(number, id, message) {
      const path = `pulls/${number}/reviews/${encodeURIComponent(id)}`;
      const review = await client.get(path, ReviewReply);
      if (!isSameAccount(review.user, self)) return notDone("That review is not Reeve's own.");
      if (review.dismissed) return DONE;
      const reply = await client.send({ method: "POST", path: `${path}/dismissals`, body: { message } });
      if (reply.ok) return DONE;
      const cure = "It takes an admin of the repository, and an open pull request.";
      return notDone(`Gitea refused to dismiss the review: ${refusalIn(reply)}. ${cure}`);
    },
  };
}

/** Pending reviews and requests for a review are among them. */
export async function readReviews(client: Client, number: number): Promise<ReviewReply[]> {
  const path = `pulls/${number}/reviews`;
  // A review takes the place of the request for it, so the list can shift while its total stays.
  return client.joinPages(path, ReviewReply, await client.pagesOf(path, ReviewReply));
}

/** Has the entry of each submitted review, which holds its time and its latest words. */
export async function readTimelineOfReviews(client: Client, number: number, replies: ReviewReply[]) {
  const { events, isFarEnough } = await readTimelineUntil(client, number, (seen) => {
    const entries = entriesIn(seen);
    const reached = seen.at(-1)?.created_at ?? "";
    // An entry that is missing among older events has been deleted.
    return replies.every(
      ({ id, state, updated_at }) => !STATES[state] || entries.has(id) || updated_at < reached,
    );
  });
  if (isFarEnough) return events;
  throw new ServiceError({
    message: `Gitea's timeline of ${client.slug}#${number} cannot be read as far as its reviews. If this lasts, comment on it, or else open the change as a new pull request.`,
    transient: true,
  });
}

function entriesIn(timeline: TimelineEvent[]) {
  return new Map(timeline.filter(({ type }) => type === "review").map((event) => [event.review_id, event]));
}

/** An edit changes a review's entry in the timeline, and leaves the review itself as it was. */
export function submittedReviews(replies: ReviewReply[], timeline: TimelineEvent[]): Review[] {
  const entries = entriesIn(timeline);
  return replies.flatMap((reply) => {
    const state = STATES[reply.state];
    if (!state) return [];
    const entry = entries.get(reply.id);
    return {
      id: reply.id,
      author: reply.user,
      state: reply.dismissed ? "dismissed" : state,
      body: entry?.body ?? reply.body,
      commit: reply.commit_id || null,
      // Its `submitted_at` is when the draft was begun.
      submittedAt: entry?.created_at ?? reply.submitted_at,
      editedAt: entry ? editedAtOf(entry) : null,
      hidden: false,
      url: reply.html_url,
    };
  });
}

/** Gitea would submit the account's pending review along with this one, and that may be a person's draft. */
export async function submitReview(
  client: Client,
  self: Account,
  number: number,
  review: NewReview & { comments?: LineComment[] },
): Promise<Outcome> {
  if (await pendingReview(client, self, number)) return notDone(UNFINISHED_REVIEW);
  const comments = (review.comments ?? []).map(({ path, endLine, side, body }) => ({
    path,
    body,
    [side ? "old_position" : "new_position"]: endLine,
  }));
  const body = { commit_id: review.commit, event: EVENTS[review.stance], body: review.body, comments };
  const reply = await client.send({ method: "POST", path: `pulls/${number}/reviews`, body });
  if (!reply.ok && comments.length > 0) await discardRemains(client, self, number, comments);
  if (isRefusal(reply)) {
    const complaint = complaintOf(reply) || "the pull request takes no more reviews";
    const cure = complaint.includes("your own") ? " Give Reeve an account of its own." : "";
    return notDone(`Gitea refused the review: ${complaint}.${cure}`);
  }
  const { state } = parseReply(reply, ReviewReply);
  if (state === body.event) return DONE;
  throw new ServiceError({
    message: `Gitea kept the review as ${state}, not ${body.event}.`,
    transient: false,
  });
}

async function pendingReview(client: Client, self: Account, number: number) {
  const reviews = await readReviews(client, number);
  return reviews.find(({ state, user }) => state === "PENDING" && isSameAccount(user, self));
}

/** Gitea saves the comments one by one in a pending review, which stays if it then fails. */
async function discardRemains(client: Client, self: Account, number: number, sent: { body: string }[]) {
  const pending = await pendingReview(client, self, number);
  if (!pending) return;
  const path = `pulls/${number}/reviews/${pending.id}`;
  const saved = await client.get(`${path}/comments`, listOf(CommentReply));
  const bodies = new Set(sent.map(({ body }) => body));
  if (saved.every(({ body }) => bodies.has(body))) await client.write("DELETE", path);
}
