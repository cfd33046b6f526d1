// What `detailed_merge_status` means. It names one obstacle only, so nothing but `mergeable` is a yes.
import type { PullSnapshot } from "../../../domain/pull.ts";
import { isComputing, type MergeRequest } from "./merge-request.ts";

const CONFLICT = "It conflicts with the target branch. Merge that branch in, or rebase.";

const OBSTACLES: Record<string, string> = {
  conflict: CONFLICT,
  need_rebase: "The project takes only branches that are up to date. Rebase it.",
  commits_status: "Its branch is gone, or holds no commits. Push to it.",
  not_approved: "It lacks approvals that the project requires.",
  requested_changes: "A reviewer has requested changes, and has to approve it.",
  discussions_not_resolved: "The project wants every thread resolved.",
  draft_status: "It is a draft. Mark it as ready.",
  not_open: "It is closed. Reopen it.",
  ci_must_pass: "The project wants a pipeline to succeed first.",
  merge_request_blocked: "It depends on another merge request, which goes first.",
  merge_time: "It is set to merge no sooner than a later time.",
};

export const obstacleTo = ({ detailed_merge_status: status }: MergeRequest) =>
  OBSTACLES[status] ?? `GitLab holds it back (${status.replaceAll("_", " ")}). Its page tells how to go on.`;

/** `has_conflicts` is false until it has been checked. */
export function conflictsOf(request: MergeRequest): PullSnapshot["conflicts"] {
  const { detailed_merge_status: status, merge_status } = request;
  if (status === "conflict" || (request.has_conflicts && status !== "commits_status")) return "some";
  return merge_status === "can_be_merged" ? "none" : "unknown";
}

export function protectionOf(request: MergeRequest, isOnTrain: boolean): PullSnapshot["protection"] {
  const status = request.detailed_merge_status;
  if (isComputing(request) || request.state === "locked") return "unknown";
  if (status === "need_rebase") return "behind";
  // The pipeline that it waits for there is the train's own.
  if (isOnTrain && status === "ci_still_running") return "satisfied";
  return status === "mergeable" && request.user?.can_merge !== false ? "satisfied" : "blocked";
}
