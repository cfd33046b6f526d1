// GitLab has no reviews as such. They are put together from system notes, approvals and reviewers' states.
import { z } from "zod";
import { type Account, isSameAccount } from "../../../domain/account.ts";
import type { PullRequest, Review } from "../../../domain/pull.ts";
import { headAt, type Version } from "./log.ts";
import type { Note } from "./notes.ts";
import { Author, Time } from "./schemas.ts";

export const Approvals = z.object({
  approved_by: z.array(z.object({ user: Author, approved_at: Time.nullish() })),
  /** Only where approval rules exist. */
  approvals_required: z.int().nullish(),
  approvals_left: z.int().nullish(),
});
export type Approvals = z.infer<typeof Approvals>;

export const Reviewer = z.object({ user: Author, state: z.string(), created_at: Time });

const APPROVED = "approved this merge request";
const REQUESTED = "requested changes";
/** From its start: other notes quote titles, which a stranger can choose. */
const REMOVAL = /^(?:requested review from [@\w., -]+ and )?removed review request for ([@\w., -]+)$/;
const TRAILER = /\n\n<!-- approves ([\da-f]{40,64}) -->$/;

/** An approval has neither words nor a commit, so Reeve says both in a note just before it approves. */
export const approvalNote = (body: string, commit: string) =>
  `${body.trimEnd()}\n\n<!-- approves ${commit} -->`;

export const isApprovalNote = (note: Note, selfId: string | undefined) =>
  !note.system && note.author?.id === selfId && TRAILER.test(note.body);

export type Records = {
  pull: Pick<PullRequest, "url" | "author">;
  selfId: string | undefined;
  /** Oldest first. */
  notes: Note[];
  approvals: Approvals;
  reviewers: z.infer<typeof Reviewer>[];
  versions: Version[];
};

/** Oldest first. */
export function reviewsIn(records: Records): Review[] {
  const reviews = loggedReviews(records);
  const lastOf = (user: Account | null) => reviews.findLast(({ author }) => isSameAccount(author, user));
  for (const { user, approved_at } of records.approvals.approved_by) {
    const last = lastOf(user);
    // With its note deleted, Reeve's own approval would pass for that of the person whose account it has.
    if (user?.id === records.selfId && !last?.body) continue;
    // Its note is written in the background: later than the approval, and perhaps after a push.
    if (last && last.state !== "changes-requested") {
      last.state = "approved";
      if (approved_at && approved_at < last.submittedAt && last.body === "")
        Object.assign(last, placed(records, approved_at));
    } else if (user && approved_at && approved_at > (last?.submittedAt ?? "")) {
      reviews.push(reviewOf(records, `approval-${user.id}`, user, "approved", approved_at));
    }
  }
  for (const { user, state, created_at } of records.reviewers) {
    if (user && state === "requested_changes" && lastOf(user)?.state !== "changes-requested")
      reviews.push(reviewOf(records, `request-${user.id}`, user, "changes-requested", created_at));
  }
  return reviews;
}

/** Each approval counts as withdrawn here, until GitLab is seen to hold it still. */
function loggedReviews(records: Records): Review[] {
  const { notes, selfId, pull, approvals } = records;
  const reviews: Review[] = [];
  const unconfirmed: Review[] = [];
  for (const note of notes) {
    const { id, author, body, created_at, system } = note;
    const as = (state: Review["state"]) => ({
      ...reviewOf(records, id, author, state, created_at),
      url: `${pull.url}#note_${id}`,
    });
    if (isApprovalNote(note, selfId)) {
      const own = {
        ...as("dismissed"),
        body: body.replace(TRAILER, ""),
        commit: TRAILER.exec(body)?.[1] ?? null,
      };
      reviews.push(own);
      unconfirmed.push(own);
    } else if (system && body === APPROVED) {
      if (author?.id !== selfId || !unconfirmed.shift()) reviews.push(as("dismissed"));
    } else if (system && body === REQUESTED) reviews.push(as("changes-requested"));
    else if (system && !author?.isBot && !isSameAccount(author, pull.author)) dismissRemoved(reviews, body);
  }
  // A run was cut off between the note and the approval.
  const isOwnHeld = approvals.approved_by.some(({ user }) => user?.id === selfId);
  return isOwnHeld ? reviews : reviews.filter((review) => !unconfirmed.includes(review));
}

/** Taking a reviewer off is GitLab's way to dismiss their request. The author's or a bot's doing so settles nothing. */
function dismissRemoved(reviews: Review[], said: string): void {
  const removed = REMOVAL.exec(said)?.[1]?.match(/(?<=@)[\w.-]+/g);
  for (const review of removed ? reviews : []) {
    if (review.state === "changes-requested" && removed?.includes(review.author?.login ?? ""))
      review.state = "dismissed";
  }
}

const placed = ({ versions }: Records, at: string) => ({
  submittedAt: at,
  commit: headAt(versions, at) || null,
});

function reviewOf(
  records: Records,
  id: string,
  author: Account | null,
  state: Review["state"],
  at: string,
): Review {
  const { url } = records.pull;
  return { id, author, state, body: "", ...placed(records, at), editedAt: null, hidden: false, url };
}
