import { z } from "zod";
import { type Account, isSameAccount } from "../../../domain/account.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { anchoredIn, HEAD_MOVED, NO_ANCHOR, NOT_OWN_THREAD, UNFINISHED_REVIEW } from "../anchors.ts";
import { parseHunks } from "../diff/hunks.ts";
import type { InlineReview, LineComment, NewReview, Outcome, Reviews, Threads } from "../port.ts";
import { type Cures, cureFor, DONE, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import { onStatus, outcomeOf } from "./failure.ts";
import { queryPull } from "./query.ts";
import { inlineId } from "./threads.ts";

const RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }";
const REFUSING_FAULTS = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "UNPROCESSABLE"];
const HEAD = { fields: "headRefOid", schema: z.object({ headRefOid: z.string() }) };

const PatchedFile = z.object({ filename: z.string(), patch: z.string().optional() });
const ListedReview = z.object({
  id: z.number(),
  user: z.object({ id: z.number() }).nullable(),
  state: z.string(),
  body: z.string(),
});

type OnPull = { client: Client; self: Account; number: number };

const REVIEWS = "/repos/{owner}/{repo}/pulls/{pull_number}/reviews";
const REPLIES = "/repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies";
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

const DISMISS_CURE =
  "On a protected branch, let Reeve's account dismiss reviews, or a maintainer can dismiss it.";
const CURES: Cures = [
  [/your own pull request/i, "Someone other than its author has to review it."],
  [
    /not permitted to approve/i,
    "Allow Actions to approve pull requests in the settings, or run Reeve as an App.",
  ],
  [/pending review/i, "Submit or delete the unfinished review by Reeve's account."],
];

export function createReviews(client: Client): Reviews {
  return {
    submit: (number, review) => submitReview(client, number, review),
    dismiss(number, id, message) {
      const dismissal = { pull_number: number, review_id: id, message };
      const write = client.write(`PUT ${REVIEWS}/{review_id}/dismissals`, dismissal);
      return outcomeOf(write, [403, 404, 422], ({ said }) => notDone(`${said}. ${DISMISS_CURE}`));
    },
  };
}

function submitReview(
  client: Client,
  number: number,
  { commit, stance, body, comments }: NewReview & { comments?: object[] },
): Promise<Outcome> {
  const review = { pull_number: number, commit_id: commit, event: EVENTS[stance], body, comments };
  return outcomeOf(client.write(`POST ${REVIEWS}`, review), [403, 422], ({ status, said, message }) =>
    notDone(status === 403 ? message : `${said}. ${cureFor(said, CURES) ?? ""}`.trim()),
  );
}

export function createThreads(client: Client, self: Account): Threads {
  return {
    hasSuggestions: true,
    open: (number, review) => open({ client, self, number }, review),
    async settle(thread) {
      if (!isSameAccount(thread.comments[0]?.author ?? null, self)) return notDone(NOT_OWN_THREAD);
      const [fault] = (await client.mutate("resolving a thread", RESOLVE, { id: thread.id })).errors;
      if (!fault) return DONE;
      const message = `GitHub did not resolve the thread: ${fault.message}.`;
      if (!REFUSING_FAULTS.includes(fault.type ?? "")) throw new ServiceError({ message, transient: true });
      return notDone(`${message} It takes write access to contents and pull requests.`);
    },
    // GitHub takes replies to a thread's first comment only.
    reply(number, { comments: [first] }, { body }) {
      const reply = { pull_number: number, comment_id: inlineId(first?.id ?? ""), body };
      return outcomeOf(client.write(`POST ${REPLIES}`, reply), [403, 404, 422], ({ said }) => notDone(said));
    },
    async removeReply(id) {
      await client
        .write("DELETE /repos/{owner}/{repo}/pulls/comments/{comment_id}", { comment_id: inlineId(id) })
        .catch(onStatus([404], () => {}));
    },
  };
}

async function open(onPull: OnPull, review: InlineReview): Promise<Outcome> {
  const earlier = await ownReviews(onPull);
  if (earlier.some(({ state }) => state === "PENDING")) return notDone(UNFINISHED_REVIEW);
  const known = new Set(earlier.map(({ id }) => id));
  const whole = await submit(onPull, review, known);
  if (whole.done) return whole;

  // GitHub does not say which anchor it refused.
  const comments = await anchored(onPull, review.comments);
  const { data } = await queryPull(onPull.client, onPull.number, HEAD);
  if (data.headRefOid !== review.commit) return notDone(HEAD_MOVED);
  if (comments.length === review.comments.length) return whole;
  if (comments.length === 0) return notDone(NO_ANCHOR);
  return submit(onPull, { ...review, comments }, known);
}

/** GitHub can save a review that it says it refused. `known` are the reviews from before. */
async function submit(onPull: OnPull, review: InlineReview, known: Set<number>): Promise<Outcome> {
  const { client, number } = onPull;
  const comments = review.comments.map(commentFields);
  const outcome = await submitReview(client, number, { ...review, stance: "comment", comments });
  if (outcome.done) return outcome;
  const saved = (await ownReviews(onPull)).find(
    ({ id, body }) => !known.has(id) && body.trim() === review.body.trim(),
  );
  if (!saved) return outcome;
  if (saved.state !== "PENDING") return DONE;
  await client.write(`DELETE ${REVIEWS}/{review_id}`, { pull_number: number, review_id: saved.id });
  return outcome;
}

function commentFields({ path, line, endLine, body, ...comment }: LineComment) {
  const side = comment.side ? "LEFT" : "RIGHT";
  const start = line === endLine ? {} : { start_line: line, start_side: side };
  return { path, body, line: endLine, side, ...start };
}

async function ownReviews({ client, self, number }: OnPull) {
  const reviews = await client.list(REVIEWS, { pull_number: number }, ListedReview);
  return reviews.filter(({ user }) => String(user?.id) === self.id);
}

async function anchored({ client, number }: OnPull, comments: LineComment[]): Promise<LineComment[]> {
  const paths = new Set(comments.map(({ path }) => path));
  const listed = await client.list(
    "/repos/{owner}/{repo}/pulls/{pull_number}/files",
    { pull_number: number },
    PatchedFile,
  );
  const files = listed
    .filter(({ filename }) => paths.has(filename))
    .map(({ filename: path, patch }) => ({ path, hunks: patch ? parseHunks(patch, path) : [] }));
  return anchoredIn(files, comments);
}
