import { differences, patchOf } from "../diffs.ts";
import type { Commit } from "../git.ts";
import type { Pull, Review } from "../state.ts";
import { found, paged, pullOf, Refusal, type Routes, repositoryOf, requireWrite, userJson } from "./route.ts";

const REVIEW_STATES: Record<string, Review["state"]> = {
  APPROVE: "APPROVED",
  REQUEST_CHANGES: "CHANGES_REQUESTED",
  COMMENT: "COMMENTED",
};

const unprocessable = (why: string) => new Refusal(422, "Unprocessable Entity", { errors: [why] });

const reviewJson = ({ id, author, state, body, commit }: Review) => ({
  id,
  state,
  body,
  user: userJson(author),
  commit_id: commit,
});

type Anchor = { path: string; line: number; start_line?: number; side?: string; start_side?: string };

/** Like GitHub, it refuses the whole review and does not say for which comment. */
function checkAnchor(pull: Pull, commit: Commit, anchor: Anchor): void {
  const { path, line, start_line: start, side = "RIGHT", start_side: startSide = "RIGHT" } = anchor;
  const difference = differences(pull.baseCommit, commit).find((one) => one.path === path);
  if (!difference) throw unprocessable("Path could not be resolved");
  const header = side === "LEFT" ? /^@@ -(\d+)(?:,(\d+))? /gm : /^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm;
  const hunks = [...patchOf(difference).matchAll(header)];
  const hunkOf = (wanted: number) =>
    hunks.find(([, first, count = 1]) => wanted >= Number(first) && wanted < Number(first) + Number(count));
  if (!hunkOf(line)) throw unprocessable("Line could not be resolved");
  if (start === undefined) return;
  if (start >= line || startSide !== side) throw unprocessable("Start line must precede the end line");
  if (hunkOf(start) !== hunkOf(line))
    throw unprocessable("Start line must be part of the same hunk as the line");
}

export const reviewRoutes: Routes = {
  "pulls/list-reviews": (call) => {
    const isVisible = ({ state, author }: Review) => state !== "PENDING" || author === call.caller.user;
    return paged(call, pullOf(call).reviews.filter(isVisible).map(reviewJson));
  },

  "pulls/create-review": (call) => {
    const { world } = call;
    const pull = pullOf(call);
    const author = call.caller.user;
    const { event, body = "", commit_id: sha = pull.head.sha, comments = [] } = call.body;
    if (author === pull.author && event === "APPROVE")
      throw unprocessable("Can not approve your own pull request");
    if (author === pull.author && event === "REQUEST_CHANGES") {
      throw unprocessable("Can not request changes on your own pull request");
    }
    if (pull.reviews.some((review) => review.author === author && review.state === "PENDING")) {
      throw unprocessable("User can only have one pending review per pull request");
    }
    const commit = world.git.commits.get(sha);
    if (!commit) throw unprocessable("The commitOID is not part of the pull request");
    if (!body && event && event !== "APPROVE") throw unprocessable("Body is required");
    for (const comment of comments) checkAnchor(pull, commit, comment);

    const review = world.review(pull, {
      author,
      state: REVIEW_STATES[event] ?? "PENDING",
      body,
      commit: sha,
    });
    for (const comment of comments) world.addThread(pull, author, commit, comment);
    return { json: reviewJson(review) };
  },

  "pulls/create-reply-for-review-comment": (call) => {
    requireWrite(call, "pull_requests");
    const pull = pullOf(call);
    const author = call.caller.user;
    const thread = found(
      pull.threads.find(({ comments }) => comments[0]?.id === Number(call.parameters.comment_id)),
    );
    if (pull.reviews.some((review) => review.author === author && review.state === "PENDING"))
      throw unprocessable("User can only have one pending review per pull request");
    // GitHub wraps each reply in a review with no words.
    call.world.review(pull, { author, state: "COMMENTED", body: "", commit: pull.head.sha });
    const { id, body } = call.world.comment(pull, author, call.body.body, thread);
    return { status: 201, json: { id, body, user: userJson(author) } };
  },

  "pulls/delete-review-comment": (call) => {
    requireWrite(call, "pull_requests");
    const isIt = ({ id }: { id: number }) => id === Number(call.parameters.comment_id);
    const threads = repositoryOf(call).pulls.flatMap((pull) => pull.threads);
    const { comments } = found(threads.find((thread) => thread.comments.some(isIt)));
    comments.splice(comments.findIndex(isIt), 1);
    return { status: 204 };
  },

  "pulls/delete-pending-review": (call) => {
    const pull = pullOf(call);
    const review = found(pull.reviews.find(({ id }) => id === Number(call.parameters.review_id)));
    if (review.state !== "PENDING") throw unprocessable("Can not delete a non-pending pull request review");
    pull.reviews = pull.reviews.filter((other) => other !== review);
    return { json: reviewJson(review) };
  },

  "pulls/dismiss-review": (call) => {
    requireWrite(call, "pull_requests");
    const pull = pullOf(call);
    const review = found(pull.reviews.find(({ id }) => id === Number(call.parameters.review_id)));
    if (review.state !== "APPROVED" && review.state !== "CHANGES_REQUESTED") {
      throw unprocessable(`Can not dismiss a ${review.state.toLowerCase()} pull request review`);
    }
    review.state = "DISMISSED";
    call.world.touch(pull);
    return { json: reviewJson(review) };
  },
};
