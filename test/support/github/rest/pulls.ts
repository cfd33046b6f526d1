import { ancestry, mergeBase } from "../git.ts";
import { nodeIdOf } from "../graphql/refs.ts";
import { land, STACKED, trialMerge } from "../merging.ts";
import { classicObjection, protectionOf, rulesetObjection } from "../protection.ts";
import { accessOf, type Pull, slugOf, tipOf } from "../state.ts";
import { type Call, paged, pullOf, Refusal, type Routes, repositoryOf, requireWrite } from "./route.ts";

function objection({ caller, body }: Call, pull: Pull): string | undefined {
  const method = body.merge_method ?? "merge";
  if (pull.state !== "open") return "Pull Request is not mergeable";
  if (pull.stack) return STACKED;
  if (pull.draft) return "Pull Request is still a draft";
  if (!pull.repository.mergeMethods.includes(method))
    return `${method} merges are not allowed on this repository.`;
  if (protectionOf(pull).queue) return "Changes must be made through the merge queue";
  const bypasses = accessOf(pull.repository, caller.user) === "admin";
  return rulesetObjection(pull) ?? (bypasses ? undefined : classicObjection(pull));
}

export const pullRoutes: Routes = {
  "pulls/get": (call) => {
    const { number, state, allowsEdits = false, headRepository: home } = pullOf(call);
    const repo = home && {
      node_id: nodeIdOf(home),
      full_name: slugOf(home),
      default_branch: home.defaultBranch,
    };
    const isOpen = state === "open";
    return {
      json: { number, state: isOpen ? "open" : "closed", maintainer_can_modify: allowsEdits, head: { repo } },
    };
  },

  "pulls/list-commits": (call) => {
    const { head, baseCommit } = pullOf(call);
    const landed = ancestry(baseCommit);
    const own = [...ancestry(head)].filter((commit) => !landed.has(commit)).reverse();
    return paged(call, own.slice(0, 250), (page) =>
      page.map(({ sha, message }) => ({ sha, commit: { message } })),
    );
  },

  "pulls/create": (call) => {
    requireWrite(call, "pull_requests");
    const { title, body = "", head: headBranch, base, draft = false } = call.body;
    const from = repositoryOf(call);
    const invalid = (error: object) => new Refusal(422, "Validation Failed", { errors: [error] });
    const [head, target] = [from.branches.get(headBranch), from.branches.get(base)];
    if (!head || !target) throw invalid({ field: head ? "base" : "head", code: "invalid" });
    if (mergeBase(target, head) === head)
      throw invalid({ code: "custom", message: `No commits between ${base} and ${headBranch}` });
    const isDuplicate = (pull: Pull) =>
      pull.state === "open" &&
      pull.headRepository === from &&
      pull.headBranch === headBranch &&
      pull.base === base;
    if (from.pulls.some(isDuplicate)) {
      throw invalid({
        code: "custom",
        message: `A pull request already exists for ${from.owner.login}:${headBranch}.`,
      });
    }
    const pull = call.world.openPull(from, {
      author: call.caller.user,
      title,
      body,
      draft,
      base,
      headBranch,
      from,
    });
    return { status: 201, json: { number: pull.number, title, state: "open" } };
  },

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
    const commit = trialMerge(world, pull, tipOf(pull.repository, pull.base), body.merge_method ?? "merge");
    const why = objection(call, pull);
    if (why || !commit) throw new Refusal(405, why ?? "Pull Request is not mergeable");

    land(world, pull, caller.user, commit);
    return { json: { sha: commit.sha, merged: true, message: "Pull Request successfully merged" } };
  },

  "pulls/update-branch": (call) => {
    requireWrite(call, "contents");
    const { world, body } = call;
    const { repository, base, head, headRepository, headBranch, allowsEdits, stack } = pullOf(call);
    if (stack) throw new Refusal(403, "Updating a stacked PR's branch via this endpoint is not supported.");
    if ((body.expected_head_sha ?? head.sha) !== head.sha)
      throw new Refusal(422, "expected head sha didn't match current head ref.");
    if (!headRepository || (headRepository !== repository && !allowsEdits))
      throw new Refusal(403, "user doesn't have permission to update head repository");
    const tip = tipOf(repository, base);
    if (mergeBase(tip, head) === tip) throw new Refusal(422, "There are no new commits on the base branch.");
    const files = world.git.merge(tip, head);
    if (!files) throw new Refusal(422, "merge conflict between base and head");
    const commit = world.git.commit([head, tip], files, `Merge branch '${base}' into ${headBranch}`);
    world.push(headRepository, headBranch, commit);
    return { status: 202, json: { message: "Updating pull request branch." } };
  },
};
