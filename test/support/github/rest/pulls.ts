import { classicObjection, protectionOf, rulesetObjection } from "../protection.ts";
import { accessOf, type Pull, type Review, tipOf } from "../state.ts";
import { type Call, found, pullOf, Refusal, type Routes, requireWrite, userJson } from "./route.ts";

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

function objection({ caller, body }: Call, pull: Pull): string | undefined {
  const method = body.merge_method ?? "merge";
  if (pull.state !== "open") return "Pull Request is not mergeable";
  if (pull.draft) return "Pull Request is still a draft";
  if (!pull.repository.mergeMethods.includes(method))
    return `${method} merges are not allowed on this repository.`;
  if (protectionOf(pull).mergeQueue) return "Changes must be made through the merge queue";
  const bypasses = accessOf(pull.repository, caller.user) === "admin";
  return rulesetObjection(pull) ?? (bypasses ? undefined : classicObjection(pull));
}

export const pullRoutes: Routes = {
  "pulls/update": (call) => {
    requireWrite(call, "pull_requests");
    const { world, caller, body } = call;
    const pull = pullOf(call);
    world.edit(pull, caller.user, body);
    if (body.state) world.setState(pull, caller.user, body.state);
    return {
      json: { number: pull.number, title: pull.title, state: pull.state === "open" ? "open" : "closed" },
    };
  },

  "pulls/create-review": (call) => {
    const pull = pullOf(call);
    const author = call.caller.user;
    const { event, body = "", commit_id: commit = pull.head.sha } = call.body;
    if (author === pull.author && event === "APPROVE")
      throw unprocessable("Can not approve your own pull request");
    if (author === pull.author && event === "REQUEST_CHANGES") {
      throw unprocessable("Can not request changes on your own pull request");
    }
    if (pull.reviews.some((review) => review.author === author && review.state === "PENDING")) {
      throw unprocessable("User can only have one pending review per pull request");
    }
    if (!call.world.git.commits.has(commit))
      throw unprocessable("The commitOID is not part of the pull request");
    if (!body && event && event !== "APPROVE") throw unprocessable("Body is required");
    const state = REVIEW_STATES[event] ?? "PENDING";
    return { json: reviewJson(call.world.review(pull, { author, state, body, commit })) };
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

  "pulls/merge": (call) => {
    requireWrite(call, "contents");
    const { world, caller, body } = call;
    const pull = pullOf(call);
    if (body.sha && body.sha !== pull.head.sha) {
      throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
    }
    const tip = tipOf(pull.repository, pull.base);
    const files = world.git.merge(tip, pull.head);
    const why = objection(call, pull);
    if (why || !files) throw new Refusal(405, why ?? "Pull Request is not mergeable");

    const keepsHistory = (body.merge_method ?? "merge") === "merge";
    const commit = world.git.commit(keepsHistory ? [tip, pull.head] : [tip], files);
    pull.state = "merged";
    world.record(pull, "MergedEvent", caller.user);
    world.push(pull.repository, pull.base, commit);
    return { json: { sha: commit.sha, merged: true, message: "Pull Request successfully merged" } };
  },
};
