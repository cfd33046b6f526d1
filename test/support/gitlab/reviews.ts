import { LEVELS, levelOf, type MergeRequest, type ReviewerState, type User } from "./state.ts";
import type { World } from "./world.ts";

export const mayApprove = (user: User, request: MergeRequest) =>
  levelOf(request.project, user) >= LEVELS.developer && request.state !== "merged";

/** An approval names no commit. False if the user may not give one, or has done so. */
export function approve(world: World, request: MergeRequest, by: User): boolean {
  if (!mayApprove(by, request) || request.approvals.has(by)) return false;
  request.approvals.set(by, world.systemNote(request, by, "approved this merge request").createdAt);
  setReviewerState(world, request, by, "approved");
  world.hooks.item(request, by, "approved");
  return true;
}

export function unapprove(world: World, request: MergeRequest, by: User): boolean {
  if (!request.approvals.delete(by)) return false;
  world.systemNote(request, by, "unapproved this merge request");
  setReviewerState(world, request, by, "unapproved");
  world.hooks.item(request, by, "unapproved");
  return true;
}

export function setReviewers(world: World, request: MergeRequest, by: User, users: User[]): void {
  for (const user of request.reviewers.keys()) {
    if (users.includes(user)) continue;
    request.reviewers.delete(user);
    world.systemNote(request, by, `removed review request for @${user.username}`);
  }
  for (const user of users.filter((one) => !request.reviewers.has(one))) {
    const { createdAt } = world.systemNote(request, by, `requested review from @${user.username}`);
    request.reviewers.set(user, { state: "unreviewed", at: createdAt });
  }
}

/** Only a reviewer has a state, and a review with no stance leaves an approval standing. */
export function setReviewerState(world: World, request: MergeRequest, by: User, state: ReviewerState): void {
  const reviewer = request.reviewers.get(by);
  if (!reviewer || (state === "reviewed" && reviewer.state === "approved")) return;
  reviewer.state = state;
  if (state === "reviewed") world.systemNote(request, by, "left review comments");
  if (state !== "requested_changes") return;
  request.approvals.delete(by);
  world.systemNote(request, by, "requested changes");
  world.hooks.item(request, by, "update");
}

/** None are required on the Free tier. */
export const approvalsRequired = ({ project, targetBranch }: MergeRequest) =>
  project.premium?.approvals?.[targetBranch] ?? 0;

export const approvalsLeft = (request: MergeRequest) =>
  Math.max(0, approvalsRequired(request) - request.approvals.size);
