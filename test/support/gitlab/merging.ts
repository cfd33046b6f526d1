import type { Commit } from "../github/git.ts";
import { holds } from "./git.ts";
import { statusOf } from "./pipelines.ts";
import { approvalsLeft } from "./reviews.ts";
import {
  DRAFT,
  discussionsOf,
  headOf,
  type MergeRequest,
  type Project,
  pathOf,
  tipOf,
  type User,
} from "./state.ts";
import type { World } from "./world.ts";

const CLOSING_WORDS =
  /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +#(\d+)\b/gi;

export const hasOpenThreads = (request: MergeRequest) =>
  request.project.settings.only_allow_merge_if_all_discussions_are_resolved &&
  discussionsOf(request).some(({ isThread, resolved }) => isThread && !resolved);

export const closedBy = ({ project, description, targetBranch }: MergeRequest) =>
  [...(targetBranch === project.settings.default_branch ? description.matchAll(CLOSING_WORDS) : [])].flatMap(
    ([, iid]) => project.issues.filter((issue) => issue.iid === Number(iid)),
  );

/** `detailed_merge_status`, which names the first obstacle only. */
export function mergeStatusOf(request: MergeRequest): string {
  const { project, mergeStatus } = request;
  if (request.state !== "opened") return "not_open";
  if (["preparing", "unchecked", "checking"].includes(mergeStatus)) return mergeStatus;
  const [tip, head] = [project.branches.get(request.targetBranch), headOf(request)];
  const objects = [...request.reviewers.values()].some(({ state }) => state === "requested_changes");
  const obstacles = {
    draft_status: DRAFT.test(request.title),
    commits_status: !tip || holds(tip, head),
    requested_changes: project.premium && objects,
    [ciObstacle(request) ?? "none"]: ciObstacle(request),
    discussions_not_resolved: hasOpenThreads(request),
    not_approved: approvalsLeft(request) > 0,
    conflict: mergeStatus === "cannot_be_merged",
    need_rebase: tip && project.settings.merge_method !== "merge" && !holds(head, tip),
  };
  return Object.keys(obstacles).find((name) => obstacles[name]) ?? "mergeable";
}

/** Any pipeline will do, also one that holds nothing but an external status. */
function ciObstacle(request: MergeRequest): string | undefined {
  const { headPipeline: pipeline, project } = request;
  if (!project.settings.only_allow_merge_if_pipeline_succeeds) return undefined;
  const head = headOf(request).sha;
  const isCurrent = pipeline && (pipeline.sha === head || pipeline.ref.endsWith("/merge"));
  const status = isCurrent ? statusOf(pipeline) : "none";
  if (status === "success" || (status === "skipped" && project.settings.allow_merge_on_skipped_pipeline))
    return undefined;
  return ["created", "pending", "running"].includes(status) ? "ci_still_running" : "ci_must_pass";
}

export const squashes = ({ squash, project: { settings } }: MergeRequest) =>
  settings.squash_option === "always" || (squash && settings.squash_option !== "never");

/** The project sets the method, and a squash is merged by it like any commit. False for a conflict. */
export function merge(
  world: World,
  request: MergeRequest,
  by: User,
  messages: { merge?: string; squash?: string } = {},
): boolean {
  const { project, title, sourceBranch, targetBranch } = request;
  const [git, tip, { head, start }] = [world.git, tipOf(project, targetBranch), request.versions.at(-1)];
  const files = git.merge(tip, head);
  if (!files) return false;
  const onto = holds(head, tip) ? tip : start;
  const squashed = squashes(request)
    ? git.by(request.author).commit([onto], git.merge(onto, head) ?? files, messages.squash ?? title)
    : undefined;
  const see = `See merge request ${pathOf(project)}!${request.iid}`;
  const message =
    messages.merge ?? `Merge branch '${sourceBranch}' into '${targetBranch}'\n\n${title}\n\n${see}`;
  const commit =
    project.settings.merge_method === "ff"
      ? undefined
      : git.by(by).commit([tip, squashed ?? head], files, message);
  land(world, request, by, { commit, squashed });
  return true;
}

export function land(
  world: World,
  request: MergeRequest,
  by: User,
  made: { commit?: Commit; squashed?: Commit },
) {
  const at = world.tick();
  const merged = { by, at, ...made };
  Object.assign(request, { state: "merged", merged, updatedAt: at, car: undefined, autoMergeBy: undefined });
  request.stateEvents.push({ id: world.nextId(), user: by, at, state: "merged" });
  world.push(request.project, request.targetBranch, made.commit ?? made.squashed ?? headOf(request), by);
  world.hooks.item(request, by, "merge");
  for (const issue of closedBy(request)) world.setState(issue, by, "closed");
  if (request.removesSource) world.push(request.source, request.sourceBranch, undefined, by);
}

/** It takes whatever the branch holds when the job runs, and the first look still finds it in progress. */
export function rebase(world: World, request: MergeRequest, by: User): void {
  Object.assign(request, { isRebasing: true, mergeError: undefined });
  world.later(() => {
    const { source, sourceBranch } = request;
    const head = tipOf(source, sourceBranch);
    const rebased = world.git.rebase(tipOf(request.project, request.targetBranch), head);
    request.isRebasing = false;
    if (!rebased)
      request.mergeError = "Rebase failed: Rebase locally, resolve all conflicts, then push the branch.";
    else if (rebased !== head) world.push(source, sourceBranch, rebased, by);
  }, 1);
}

/** From the front. */
export const trainOf = ({ mergeRequests }: Project, branch?: string) =>
  mergeRequests
    .filter(({ car, targetBranch }) => car && (branch ?? targetBranch) === targetBranch)
    .sort((one, other) => one.car.id - other.car.id);

/** As if each car's pipeline had passed. One that conflicts drops out. */
export function advanceTrain(world: World, project: Project, branch: string): void {
  for (const request of trainOf(project, branch))
    if (!merge(world, request, request.car.by)) request.car = undefined;
}
