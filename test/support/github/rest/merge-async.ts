import { finishMerge } from "../merging.ts";
import { found, pullOf, type Routes, requireWrite } from "./route.ts";

const ended = (status: string, message: string, more = {}) => ({ status, details: { message, ...more } });

export const mergeAsyncRoutes: Routes = {
  "pulls/merge-async": (call) => {
    requireWrite(call, "contents");
    const { world, caller, body } = call;
    const pull = pullOf(call);
    if (pull.merge) return { json: ended("merged", "Already merged.", { sha: pull.merge.commit.sha }) };
    if (pull.queueEntry) return { json: ended("enqueued", "Already in the merge queue.") };
    if (pull.state === "closed" || pull.draft)
      return { status: 400, json: ended("failed", "Pull request is not ready.") };
    if (pull.asyncMerge?.result.status === "pending") return { status: 409, json: pull.asyncMerge.result };
    const uuid = `request-${world.nextId()}`;
    const { merge_method = "default", merge_action = "default", sha = pull.head.sha } = body;
    const result = ended("pending", "Accepted.", {
      uuid,
      merge_method,
      merge_action,
      expected_head_sha: sha,
    });
    pull.asyncMerge = { uuid, by: caller.user, head: sha, method: body.merge_method, result };
    return { status: 202, json: result };
  },

  "pulls/get-merge-async-result": (call) => {
    const pull = pullOf(call);
    const request = found(pull.asyncMerge?.uuid === call.parameters.uuid ? pull.asyncMerge : undefined);
    if (!pull.mergesSlowly) finishMerge(call.world, pull);
    return { json: request.result };
  },
};
