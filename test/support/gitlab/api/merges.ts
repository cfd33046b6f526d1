import { merge, mergeStatusOf, rebase, trainOf } from "../merging.ts";
import { headOf, type MergeRequest, may, mayMerge, protectionsOf } from "../state.ts";
import { userEntity } from "./entities.ts";
import { mergeRequestEntity } from "./merge-requests.ts";
import { type Call, found, isTrue, json, listed, mergeRequestIn, type Routes, refuse } from "./route.ts";

/** With no `sha`, whatever the head is now is taken. */
export function checkHead({ params }: Call, request: MergeRequest): void {
  const { sha } = headOf(request);
  if (params.sha && params.sha !== sha) refuse(409, `SHA does not match HEAD of source branch: ${sha}`);
}

function carEntity(call: Call, request: MergeRequest) {
  const { id, iid, project, title, state, car } = request;
  return {
    id: car.id,
    merge_request: { id, iid, project_id: project.id, title, state, web_url: call.world.urlOf(request) },
    user: userEntity(call, car.by),
    pipeline: null,
    created_at: car.at,
    updated_at: car.at,
    target_branch: request.targetBranch,
    status: "fresh",
    merged_at: null,
  };
}

/** The Free tier refuses. */
function carsIn({ project, params }: Call): MergeRequest[] {
  if (!project.premium) refuse(403);
  return params.scope === "complete" ? [] : trainOf(project, params.target_branch);
}

const listCars = (call: Call) =>
  listed(call, call.params.sort === "asc" ? carsIn(call) : carsIn(call).reverse(), carEntity);

export const mergeRoutes: Routes = {
  /** It goes past a merge train, unless that is enforced. */
  "PUT /projects/:id/merge_requests/:iid/merge"(call) {
    const { world, project, user, params } = call;
    const request = mergeRequestIn(call);
    if (!mayMerge(user, request)) refuse(401);
    checkHead(call, request);
    if (!world.isBusy) world.checkMergeability(request);
    const status = mergeStatusOf(request);
    const waits =
      isTrue(params.auto_merge ?? params.merge_when_pipeline_succeeds) && status === "ci_still_running";
    if (project.premium?.enforcesTrains || (status !== "mergeable" && !waits)) refuse(405);
    request.squash = isTrue(params.squash ?? request.squash);
    request.removesSource = isTrue(params.should_remove_source_branch ?? request.removesSource);
    const messages = { merge: params.merge_commit_message, squash: params.squash_commit_message };
    if (waits) request.autoMergeBy = user;
    else if (!merge(world, request, user, messages)) refuse(422, "Branch cannot be merged");
    return mergeRequestEntity(call, request);
  },
  /** A failure is answered with 201 too. */
  "POST /projects/:id/merge_requests/:iid/cancel_merge_when_pipeline_succeeds"(call) {
    const request = mergeRequestIn(call);
    if (!mayMerge(call.user, request) && request.author !== call.user) refuse(401);
    if (!request.car && !request.autoMergeBy)
      return { status: "error", message: "Can't cancel the automatic merge", http_status: 406 };
    if (request.car)
      call.world.systemNote(request, call.user, "removed this merge request from the merge train");
    Object.assign(request, { car: undefined, autoMergeBy: undefined });
    return { status: "success" };
  },
  "PUT /projects/:id/merge_requests/:iid/rebase"(call) {
    const request = mergeRequestIn(call);
    const { source, sourceBranch } = request;
    if (!source.branches.has(sourceBranch)) refuse(403, "403 Forbidden - Source branch does not exist");
    if (!may("push", call.user, source, sourceBranch))
      refuse(403, "403 Forbidden - Cannot push to source branch");
    if (protectionsOf(source, sourceBranch).some(({ allowsForce }) => !allowsForce))
      refuse(403, "403 Forbidden - Source branch is protected from force push");
    if (request.isRebasing || request.state !== "opened")
      refuse(
        409,
        "Failed to enqueue the rebase operation, possibly due to a long-lived transaction. Try again later.",
      );
    rebase(call.world, request, call.user);
    return json({ rebase_in_progress: true }, 202);
  },

  "GET /projects/:id/merge_trains": listCars,
  "GET /projects/:id/merge_trains/:target_branch": listCars,
  "GET /projects/:id/merge_trains/merge_requests/:iid": (call) =>
    carEntity(
      call,
      found(
        carsIn(call).find((request) => request === mergeRequestIn(call)),
        "Merge Train Merge Request",
      ),
    ),
  "POST /projects/:id/merge_trains/merge_requests/:iid"(call) {
    const { world, project, user, params } = call;
    const request = mergeRequestIn(call);
    if (!project.premium || !mayMerge(user, request)) refuse(403);
    checkHead(call, request);
    if (!world.isBusy) world.checkMergeability(request);
    if (!project.premium.hasTrains || mergeStatusOf(request) !== "mergeable") refuse(400, "Failed to merge");
    request.squash = isTrue(params.squash ?? request.squash);
    const isFirst = trainOf(project, request.targetBranch).length === 0;
    if (!request.car)
      world.systemNote(
        request,
        user,
        isFirst ? "started a merge train" : "added this merge request to the merge train",
      );
    request.car ??= { id: world.nextId(), by: user, at: world.now() };
    return trainOf(project, request.targetBranch).map((one) => carEntity(call, one));
  },
};
