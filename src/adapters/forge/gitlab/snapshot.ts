import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Ending, PullSnapshot, Review } from "../../../domain/pull.ts";
import { stancesOf } from "../../../domain/stances.ts";
import { unreadable } from "../http.ts";
import { readHeadChecks } from "./checks.ts";
import type { Client } from "./client.ts";
import { readConversation } from "./discussions.ts";
import { readVersions } from "./log.ts";
import {
  isOpen,
  landedAs,
  type MergeRequest,
  pullReader,
  readSettled,
  requestPath,
} from "./merge-request.ts";
import { conflictsOf, protectionOf } from "./merge-status.ts";
import { isOnTrain } from "./merges.ts";
import { botMarker, readApprovals } from "./reviews.ts";
import { Author } from "./schemas.ts";
import { hasTrain, mustBeUpToDate, readSettings } from "./settings.ts";
import { type Approvals, Reviewer, reviewsIn } from "./stances.ts";

const StateEvent = z.object({ state: z.string(), user: Author });

export function snapshotReader(client: Client): (number: number) => Promise<PullSnapshot> {
  const withBotsMarked = botMarker(client);
  return async (number) => {
    const request = await readSettled(client, number);
    if (!request.sha && isOpen(request)) {
      const message = `GitLab has not prepared ${client.slug}!${number} yet. If this lasts, push to its branch.`;
      throw new ServiceError({ message, transient: true });
    }
    const path = requestPath(number);
    const pull = await pullReader(client)(request);
    const [{ notes, comments, threads }, approvals, reviewers, events, settings, checks] = await Promise.all([
      readConversation(client, pull),
      readApprovals(client, number),
      client.list(`${path}/reviewers`, Reviewer),
      client.list(`${path}/resource_state_events`, StateEvent),
      readSettings(client),
      request.sha ? readHeadChecks(client, request).catch(unreadable) : [],
    ]);
    const records = { pull, selfId: client.selfId, notes, approvals, reviewers };
    const hasReviews = reviewsIn({ ...records, versions: [] }).length > 0;
    const versions = hasReviews ? await readVersions(client, number) : [];
    const reviews = await withBotsMarked(reviewsIn({ ...records, versions }));
    const isQueued = hasTrain(settings) && isOpen(request) && (await isOnTrain(client, number));
    return {
      pull,
      comments,
      reviews,
      threads,
      reviewDecision: decisionOf(request, approvals, reviews),
      checks,
      // GitLab can require a pipeline, and no check by its name.
      requiredChecks: [],
      conflicts: conflictsOf(request),
      protection: protectionOf(request, isQueued),
      ...(mustBeUpToDate(settings) && { mustBeUpToDate: true }),
      ...(settings.only_allow_merge_if_all_discussions_are_resolved && { threadResolution: "required" }),
      stacked: false,
      reopenedBy: events.filter(({ state }) => state === "reopened").map(({ user }) => user),
      ending: endingOf(request),
      queue: {
        isEnabled: hasTrain(settings),
        ...(isQueued && { entry: { groupCommit: undefined, groupChecks: undefined } }),
      },
    };
  };
}

function decisionOf(
  request: MergeRequest,
  approvals: Approvals,
  reviews: Review[],
): PullSnapshot["reviewDecision"] {
  const status = request.detailed_merge_status;
  if (status === "requested_changes") return "changes-requested";
  if (!approvals.approvals_required && status !== "not_approved") return "not-required";
  if (stancesOf(reviews).some(({ state }) => state === "changes-requested")) return "changes-requested";
  return approvals.approvals_left || status === "not_approved" ? "required" : "approved";
}

function endingOf(request: MergeRequest): Ending | undefined {
  const { state, merged_at, closed_at, updated_at } = request;
  if (state === "closed") return { at: closed_at ?? updated_at, by: request.closed_by };
  const commit = landedAs(request);
  return state === "merged" ? { at: merged_at ?? updated_at, by: request.merge_user, commit } : undefined;
}
