import { classicObjection, protectionOf, rulesetObjection } from "../protection.ts";
import { accessOf, type Pull, tipOf } from "../state.ts";
import { type Call, pullOf, Refusal, type Routes, requireWrite } from "./route.ts";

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
