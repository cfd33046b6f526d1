import { isInDiff } from "../positions.ts";
import {
  approvalsLeft,
  approvalsRequired,
  approve,
  mayApprove,
  setReviewerState,
  unapprove,
} from "../reviews.ts";
import { type Draft, discussionsOf, type MergeRequest } from "../state.ts";
import { added } from "../world.ts";
import { userEntity } from "./entities.ts";
import { checkHead } from "./merges.ts";
import { positionIn } from "./notes.ts";
import {
  byId,
  type Call,
  found,
  listed,
  mergeRequestIn,
  oneOf,
  type Routes,
  refuse,
  required,
} from "./route.ts";

function approvalsEntity(call: Call, request: MergeRequest) {
  const { approvals, project } = request;
  return {
    user_has_approved: approvals.has(call.user),
    user_can_approve: mayApprove(call.user, request) && !approvals.has(call.user),
    approved: project.premium ? approvalsLeft(request) === 0 : approvals.size > 0,
    approved_by: [...approvals].map(([user, approved_at]) => ({ user: userEntity(call, user), approved_at })),
    ...(project.premium && {
      approvals_required: approvalsRequired(request),
      approvals_left: approvalsLeft(request),
    }),
  };
}

const ownDrafts = (call: Call) => mergeRequestIn(call).drafts.filter(({ author }) => author === call.user);
const draftIn = (call: Call) => found(byId(ownDrafts(call), call.params.draft_note_id));

const draftEntity = (call: Call, { id, author, note, position, replyTo }: Draft) => ({
  id,
  author_id: author.id,
  merge_request_id: mergeRequestIn(call).id,
  resolve_discussion: false,
  discussion_id: replyTo ?? null,
  note,
  commit_id: null,
  position: position ?? null,
});

function discard(call: Call, draft: Draft): void {
  const request = mergeRequestIn(call);
  request.drafts = request.drafts.filter((other) => other !== draft);
}

/** A draft on a line that the diff lacks is lost, and nobody is told. */
function publish(call: Call, draft: Draft): void {
  const [{ world }, request, { position }] = [call, mergeRequestIn(call), draft];
  discard(call, draft);
  if (position && !isInDiff(world, position)) return;
  const discussion =
    byId(discussionsOf(request), draft.replyTo) ??
    world.newDiscussion({ isThread: Boolean(position), position, originalPosition: position });
  world.comment(request, draft.author, draft.note, { discussion });
}

export const reviewRoutes: Routes = {
  "GET /projects/:id/merge_requests/:iid/approvals": (call) => approvalsEntity(call, mergeRequestIn(call)),
  /** The Free tier has no rules, and these are not modelled for the others. */
  "GET /projects/:id/merge_requests/:iid/approval_state": () => ({
    approval_rules_overwritten: false,
    rules: [],
  }),
  /** A second approval is answered with 401. */
  "POST /projects/:id/merge_requests/:iid/approve"(call) {
    const request = mergeRequestIn(call);
    checkHead(call, request);
    if (!approve(call.world, request, call.user)) refuse(401);
    return approvalsEntity(call, request);
  },
  "POST /projects/:id/merge_requests/:iid/unapprove"(call) {
    const request = mergeRequestIn(call);
    if (!unapprove(call.world, request, call.user)) refuse(404);
    return approvalsEntity(call, request);
  },
  /** `created_at` is when the review was asked for. */
  "GET /projects/:id/merge_requests/:iid/reviewers": (call) =>
    listed(call, [...mergeRequestIn(call).reviewers], (_, [user, { state, at }]) => ({
      user: userEntity(call, user),
      state,
      created_at: at,
    })),

  "GET /projects/:id/merge_requests/:iid/draft_notes": (call) =>
    ownDrafts(call).map((one) => draftEntity(call, one)),
  "POST /projects/:id/merge_requests/:iid/draft_notes"(call) {
    const { note, in_reply_to_discussion_id: replyTo } = call.params;
    required(call.params, "note");
    const draft = { id: call.world.nextId(), author: call.user, note, position: positionIn(call), replyTo };
    return draftEntity(call, added(mergeRequestIn(call).drafts, draft));
  },
  "DELETE /projects/:id/merge_requests/:iid/draft_notes/:draft_note_id": (call) =>
    discard(call, draftIn(call)),
  "PUT /projects/:id/merge_requests/:iid/draft_notes/:draft_note_id/publish": (call) =>
    publish(call, draftIn(call)),
  /** All of the account's drafts, whenever they were written. */
  "POST /projects/:id/merge_requests/:iid/draft_notes/bulk_publish"(call) {
    const [{ world, user, params }, request, drafts] = [call, mergeRequestIn(call), ownDrafts(call)];
    oneOf(params, "reviewer_state", ["requested_changes", "reviewed"]);
    if (drafts.length > 0) request.reviews.push(user);
    for (const draft of drafts) publish(call, draft);
    if (params.note) world.comment(request, user, params.note);
    if (params.reviewer_state) setReviewerState(world, request, user, params.reviewer_state);
  },
};
