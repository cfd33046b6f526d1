import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { isMaintainer } from "../../../domain/account.ts";
import type { MergeOutcome, Merges, Outcome, MergeRequest as Wanted } from "../port.ts";
import { CANNOT_UPDATE, DONE, notDone, refused } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import { mergeBaseOf } from "./merge-base.ts";
import { isComputing, type MergeRequest, readRequest, readSettled, requestPath } from "./merge-request.ts";
import { conflictsOf, obstacleTo } from "./merge-status.ts";
import { gitlabPeople } from "./people.ts";
import { refusalIn } from "./replies.ts";
import { BranchReply } from "./schemas.ts";
import { hasTrain, readSettings } from "./settings.ts";

const REBASING_PAUSES_MS = [0, 250, 500, 1000, 2000];
const NOT_ALLOWED = "Reeve's account may not merge into that branch. Allow it under Protected branches.";
const FORK_NOT_REBASED =
  "It comes from a fork, and a rebase by Reeve could run unread code in this project. Its author or a maintainer has to rebase it.";

const trainPath = (number: number) => `merge_trains/merge_requests/${number}`;

export async function isOnTrain(client: Client, number: number): Promise<boolean> {
  const car = await client.find(trainPath(number), z.object({ status: z.string() }));
  return car !== undefined && !car.status.endsWith("merged");
}

export function gitlabMerges(client: Client): Merges {
  return {
    merge: (number, wanted) => merge(client, number, wanted),
    async dequeue(number) {
      if (hasTrain(await readSettings(client)) && (await isOnTrain(client, number))) {
        const path = `${requestPath(number)}/cancel_merge_when_pipeline_succeeds`;
        const reply = await client.send({ method: "POST", path });
        if (reply.status === 401) return notDone(NOT_ALLOWED);
        if (!reply.ok) return notDone(`GitLab keeps it on the merge train: ${refusalIn(reply)}.`);
        // GitLab answers a failure to cancel with a success too.
        if (await isOnTrain(client, number)) return notDone("GitLab keeps it on the merge train.");
      }
      const { state } = await readRequest(client, number);
      return state === "merged" ? notDone("The merge train has merged it already.") : DONE;
    },
    updateBranch: (number, expectedHead) => rebase(client, number, expectedHead),
    updatesByRebase: true,
  };
}

const tipOf = async (client: Client, branch: string) =>
  (await client.get(branchPath(branch), BranchReply)).commit.id;

async function merge(client: Client, number: number, wanted: Wanted): Promise<MergeOutcome> {
  const settings = await readSettings(client);
  const isByTrain = hasTrain(settings);
  if (isByTrain && (await isOnTrain(client, number))) return { result: "queued" };
  const hindrance = hindranceTo(await readSettled(client, number), wanted);
  if (hindrance) return hindrance;
  // GitLab has no guard for the target.
  if (wanted.baseCommit && wanted.baseCommit !== (await tipOf(client, wanted.base)))
    return { result: "moved" };

  // The project chooses between a merge commit and a fast-forward, and may decide on squashing too.
  const option = settings.squash_option;
  const body = {
    sha: wanted.head,
    squash: option === "always" || (wanted.method === "squash" && option !== "never"),
  };
  // A plain merge would go past the train.
  const reply = await client.send(
    isByTrain
      ? { method: "POST", path: trainPath(number), body }
      : { method: "PUT", path: `${requestPath(number)}/merge`, body },
  );
  if (reply.ok) return { result: isByTrain ? "queued" : "merged" };
  // The token has just been good for a read, so 401 is GitLab's word for "not allowed".
  if (reply.status === 401) return refused(NOT_ALLOWED);
  const complaint = refusalIn(reply);
  if (reply.status === 409 && /SHA does not match/i.test(complaint)) return { result: "moved" };
  const after = await readRequest(client, number);
  const why = after.merge_error?.slice(0, 300).replace(/\.$/, "") ?? complaint;
  return (
    hindranceTo(after, wanted) ?? refused(`GitLab refused the merge: ${why}. A maintainer has to merge it.`)
  );
}

function hindranceTo(request: MergeRequest, { head, base }: Wanted): MergeOutcome | undefined {
  const { state, detailed_merge_status: status } = request;
  // GitLab skips its guard when the id is empty.
  if (head === "" || request.sha !== head || request.target_branch !== base) return { result: "moved" };
  if (state === "merged") return { result: "merged" };
  if (state === "locked" || isComputing(request) || status === "ci_still_running") return { result: "later" };
  return status === "mergeable" ? undefined : refused(obstacleTo(request));
}

/**
 * GitLab runs a fork's pipeline in this project if a member pushed, and with that member's rights. A rebase takes
 * whatever the branch holds by then, so its author could swap in code that nobody has read.
 */
async function wouldRunStrangersCode(client: Client, { source_project_id, author }: MergeRequest) {
  if (source_project_id === client.id) return false;
  const settings = await readSettings(client);
  if (settings.builds_access_level === "disabled") return false;
  if (settings.ci_allow_fork_pipelines_to_run_in_parent_project === false) return false;
  return !author || !isMaintainer(await gitlabPeople(client).permission(author));
}

/** GitLab has no guard for the head. A push that slips in after this read is rebased too, and its patch tells. */
async function rebase(client: Client, number: number, expectedHead: string): Promise<Outcome> {
  const request = await readSettled(client, number);
  if (request.sha !== expectedHead) return notDone(CANNOT_UPDATE.moved);
  const tip = await tipOf(client, request.target_branch);
  if ((await mergeBaseOf(client, tip, expectedHead)) === tip) return DONE;
  if (conflictsOf(request) === "some") return notDone(CANNOT_UPDATE.conflict);
  if (await wouldRunStrangersCode(client, request)) return notDone(FORK_NOT_REBASED);

  const reply = await client.send({ method: "PUT", path: `${requestPath(number)}/rebase` });
  // With 409, one is under way already.
  if (!reply.ok && reply.status !== 409) {
    return notDone(`GitLab refused to rebase its branch: ${refusalIn(reply)}. Its author has to rebase it.`);
  }
  for (const pause of REBASING_PAUSES_MS) {
    await sleep(pause);
    const now = await readRequest(client, number, "?include_rebase_in_progress=true");
    if (now.rebase_in_progress) continue;
    if (now.sha !== expectedHead || !now.merge_error) break;
    return notDone(
      "GitLab could not rebase its branch, as when a commit conflicts. Its author has to rebase it.",
    );
  }
  return DONE;
}
