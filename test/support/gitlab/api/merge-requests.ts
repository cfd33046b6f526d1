import { gitDiff } from "../../github/diffs.ts";
import { diffEntities, storedDiffs } from "../diffs.ts";
import { commitsBetween, sha1 } from "../git.ts";
import { closedBy, hasOpenThreads, mergeStatusOf, squashes } from "../merging.ts";
import { refsOf } from "../positions.ts";
import { setReviewers } from "../reviews.ts";
import { DRAFT, headOf, type MergeRequest, mayMerge, sees, type Version } from "../state.ts";
import { commitEntity, fullPipelineEntity, itemEntity, userEntity } from "./entities.ts";
import { issueEntity } from "./issues.ts";
import { checkTitle, selected, setLabelsIn, update } from "./items.ts";
import {
  byId,
  type Call,
  findProject,
  found,
  isTrue,
  listed,
  listIn,
  mergeRequestIn,
  needs,
  oneOf,
  paged,
  type Routes,
  raw,
  refuse,
  required,
} from "./route.ts";

/** A list has neither `diff_refs` nor a pipeline. */
export function listedMergeRequest(call: Call, request: MergeRequest) {
  const { merged, mergeStatus, versions } = request;
  const draft = DRAFT.test(request.title);
  return {
    ...itemEntity(call, request),
    merged_by: userEntity(call, merged?.by),
    merge_user: userEntity(call, merged?.by ?? request.car?.by ?? request.autoMergeBy),
    merged_at: merged?.at ?? null,
    target_branch: request.targetBranch,
    source_branch: request.sourceBranch,
    reviewers: [...request.reviewers.keys()].map((user) => userEntity(call, user)),
    source_project_id: request.source.id,
    target_project_id: request.project.id,
    draft,
    work_in_progress: draft,
    merge_when_pipeline_succeeds: Boolean(request.car ?? request.autoMergeBy),
    merge_status: mergeStatus === "preparing" ? "checking" : mergeStatus,
    detailed_merge_status: mergeStatusOf(request),
    merge_after: null,
    sha: headOf(request).sha,
    merge_commit_sha: merged?.commit?.sha ?? null,
    squash_commit_sha: merged?.squashed?.sha ?? null,
    should_remove_source_branch: null,
    force_remove_source_branch: request.removesSource,
    prepared_at: versions[0]?.at ?? null,
    ...(request.source !== request.project && {
      allow_collaboration: request.allowsCollaboration,
      allow_maintainer_to_push: request.allowsCollaboration,
    }),
    reference: `!${request.iid}`,
    squash: request.squash,
    squash_on_merge: squashes(request),
    has_conflicts: mergeStatus === "cannot_be_merged",
    blocking_discussions_resolved: !hasOpenThreads(request),
  };
}

export function mergeRequestEntity(call: Call, request: MergeRequest) {
  const { params, user } = call;
  const [version, tip] = [request.versions.at(-1), request.project.branches.get(request.targetBranch)];
  return {
    ...listedMergeRequest(call, request),
    subscribed: false,
    changes_count: version ? diffsOf(call, version).count : null,
    head_pipeline: request.headPipeline ? fullPipelineEntity(call, request.headPipeline) : null,
    diff_refs: version ? refsOf(version) : null,
    merge_error: request.mergeError ?? null,
    first_contribution: false,
    user: { can_merge: mayMerge(user, request) },
    ...(isTrue(params.include_rebase_in_progress) && { rebase_in_progress: request.isRebasing }),
    ...(isTrue(params.include_diverged_commits_count) && {
      diverged_commits_count: tip ? commitsBetween(headOf(request), tip).length : 0,
    }),
  };
}

const stored = new WeakMap<Version, ReturnType<typeof storedDiffs>>();

/** Under the limits that held when it was first asked for. */
function diffsOf({ world }: Call, version: Version | undefined) {
  if (!version) return { files: [], overflows: false, count: "0" };
  if (!stored.has(version)) stored.set(version, storedDiffs(world, version.base, version.head));
  return stored.get(version);
}

function versionEntity(call: Call, version: Version) {
  const { files, overflows, count } = diffsOf(call, version);
  const changedLines = files.map(({ path, patch }) => path + patch.replace(/^@@.*|[ \t]/gm, ""));
  return {
    id: version.id,
    head_commit_sha: version.head.sha,
    base_commit_sha: version.base.sha,
    start_commit_sha: version.start.sha,
    created_at: version.at,
    merge_request_id: mergeRequestIn(call).id,
    state: overflows ? "overflow" : files.length > 0 ? "collected" : "empty",
    real_size: count,
    // As `git patch-id`, it is blind to white space.
    patch_id_sha: files.length > 0 ? sha1(changedLines.join()) : null,
  };
}

/** The answer is sent before the check that it starts has ended. */
function recheck({ world }: Call, request: MergeRequest): void {
  if (request.state !== "opened" || request.mergeStatus !== "unchecked") return;
  request.mergeStatus = "checking";
  world.later(() => world.checkMergeability(request));
}

function setOptions(call: Call, request: MergeRequest): void {
  const { squash, remove_source_branch, allow_collaboration, reviewer_ids } = call.params;
  request.squash = isTrue(squash ?? request.squash);
  request.removesSource = isTrue(remove_source_branch ?? request.removesSource);
  request.allowsCollaboration = isTrue(allow_collaboration ?? request.allowsCollaboration);
  const reviewers = listIn(reviewer_ids).flatMap((id) => byId(call.world.users, id) ?? []);
  if (reviewer_ids !== undefined) setReviewers(call.world, request, call.user, reviewers);
}

const latestDiffs = (call: Call) => diffsOf(call, mergeRequestIn(call).versions.at(-1));

export const mergeRequestRoutes: Routes = {
  /** `source_branch` finds a fork's branch of that name too. */
  "GET /projects/:id/merge_requests"(call) {
    const { source_branch, target_branch, source_project_id, with_merge_status_recheck } = call.params;
    oneOf(call.params, "state", ["opened", "closed", "locked", "merged", "all"]);
    const requests = call.project.mergeRequests.filter(
      ({ sourceBranch, targetBranch, source }) =>
        (source_branch ?? sourceBranch) === sourceBranch &&
        (target_branch ?? targetBranch) === targetBranch &&
        Number(source_project_id ?? source.id) === source.id,
    );
    return listed(call, selected(call, requests), (_, request) => {
      if (isTrue(with_merge_status_recheck)) recheck(call, request);
      return listedMergeRequest(call, request);
    });
  },
  "GET /projects/:id/merge_requests/:iid"(call) {
    recheck(call, mergeRequestIn(call));
    return mergeRequestEntity(call, mergeRequestIn(call));
  },
  "POST /projects/:id/merge_requests"(call) {
    const { world, project: source, user: author, params } = call;
    const { title, description = "", source_branch: sourceBranch, target_branch: targetBranch } = params;
    required(params, "source_branch", "target_branch", "title");
    needs(call, "developer");
    checkTitle(title);
    const target = findProject(world, author, `${params.target_project_id ?? source.id}`);
    if (!source.branches.has(sourceBranch)) refuse(400, { source_branch: ["does not exist"] });
    if (!target.branches.has(targetBranch)) refuse(400, { target_branch: ["does not exist"] });
    const branches = { source, sourceBranch, targetBranch };
    const twin = target.mergeRequests.find(
      (one) => one.state === "opened" && Object.entries(branches).every(([key, value]) => one[key] === value),
    );
    if (twin) refuse(409, [`Another open merge request already exists for this source branch: !${twin.iid}`]);
    const open = (rest: string) =>
      world.openMergeRequest(target, { author, title, description: rest }, branches);
    const request = world.withQuickActions(description, author, (opened) => opened, open);
    setLabelsIn(call, request);
    setOptions(call, request);
    return mergeRequestEntity(call, request);
  },
  "PUT /projects/:id/merge_requests/:iid"(call) {
    const request = mergeRequestIn(call);
    update(call, request);
    setOptions(call, request);
    return mergeRequestEntity(call, request);
  },
  "GET /projects/:id/merge_requests/:iid/commits"(call) {
    const version = mergeRequestIn(call).versions.at(-1);
    return listed(call, version ? commitsBetween(version.start, version.head) : [], commitEntity);
  },
  /** Its pages hold 30 files at most, and releases such as 17.9 crash when asked for more. */
  "GET /projects/:id/merge_requests/:iid/diffs"(call) {
    if (Number(call.params.per_page) > 30) refuse(500, "500 Internal Server Error");
    return paged(call, latestDiffs(call).files, (page) =>
      diffEntities(call.world, page, { unidiff: isTrue(call.params.unidiff) }),
    );
  },
  "GET /projects/:id/merge_requests/:iid/raw_diffs": (call) =>
    raw(latestDiffs(call).files.map(gitDiff).join("")),
  "GET /projects/:id/merge_requests/:iid/versions": (call) =>
    listed(call, mergeRequestIn(call).versions.toReversed(), versionEntity),
  "GET /projects/:id/merge_requests/:iid/versions/:version_id"(call) {
    const version = found(byId(mergeRequestIn(call).versions, call.params.version_id));
    const options = { collapses: false, unidiff: isTrue(call.params.unidiff) };
    return {
      ...versionEntity(call, version),
      commits: commitsBetween(version.start, version.head).map((commit) => commitEntity(call, commit)),
      diffs: diffEntities(call.world, diffsOf(call, version).files, options),
    };
  },
  "GET /projects/:id/merge_requests/:iid/closes_issues": (call) =>
    listed(
      call,
      closedBy(mergeRequestIn(call)).filter((issue) => sees(call.user, issue)),
      issueEntity,
    ),
};
