import { setTimeout as sleep } from "node:timers/promises";
import type { MergeOutcome, MergeRequest, Merges } from "../port.ts";
import { CANNOT_UPDATE, type Cures, cureFor, DONE, notDone, refused } from "../refusals.ts";
import type { Client } from "./client.ts";
import { readConflicts } from "./conflicts.ts";
import { readPull } from "./pull-state.ts";
import { complaintOf, faultOf, isRefusal, type Reply, refusalIn } from "./replies.ts";

const NOT_READY_PAUSES_MS = [300, 700, 1500];
const CONFLICT = "It conflicts with the target branch. Merge that branch in, or rebase.";

const CURES: Cures = [
  [/merge style/i, "Allow that merge method in the repository's settings, or choose another in the policy."],
  [
    /not allowed to merge pr/i,
    "Give Reeve's account write access, and a place on the branch's merge allowlist.",
  ],
  [/status check/i, "Every check that the branch requires has to pass first."],
  [/approvals/i, "Get the approvals that the branch requires."],
  [/requested changes|review request/i, "The reviewer has to approve, or be dismissed."],
  [/behind/i, "Update the branch from its target."],
  [/protected file/i, "A maintainer has to merge changes to protected files."],
  [/work in progress/i, "Take the WIP prefix off the title."],
  [/sign/i, "Set Gitea up to sign merges, or merge by hand."],
  [/dependenc/i, "Close the issues that it depends on."],
];

export function giteaMerges(client: Client): Merges {
  return {
    async merge(number, request) {
      let outcome = await tryMerge(client, number, request);
      for (const pause of NOT_READY_PAUSES_MS) {
        if (outcome.result !== "later") break;
        await sleep(pause);
        outcome = await tryMerge(client, number, request);
      }
      return outcome;
    },
    /** Gitea has no guard for the head. A push that slips in after this read is merged with, and nothing is lost. */
    async updateBranch(number, expectedHead) {
      const { pull, mergeBase } = await readPull(client, number);
      if (pull.head !== expectedHead) return notDone(CANNOT_UPDATE.moved);
      // Gitea answers 500 when there is nothing to merge.
      if (mergeBase === pull.baseCommit) return DONE;
      const reply = await client.send({ method: "POST", path: `pulls/${number}/update?style=merge` });
      if (reply.ok) return DONE;
      const complaint = refusalIn(reply);
      if (reply.status === 403) return notDone(CANNOT_UPDATE.forbidden);
      if (reply.status === 409) return notDone(CANNOT_UPDATE.conflict);
      return notDone(`Gitea refused to update its branch: ${complaint}. Update it by hand.`);
    },
  };
}

async function tryMerge(
  client: Client,
  number: number,
  { head, base, baseCommit, method }: MergeRequest,
): Promise<MergeOutcome> {
  // Gitea skips its guard when the id is empty, and has none for the target.
  const { pull } = await readPull(client, number);
  const hasTargetMoved = pull.state === "open" && pull.baseCommit !== (baseCommit ?? pull.baseCommit);
  if (head === "" || pull.base !== base || hasTargetMoved) return { result: "moved" };
  const body = { Do: method, head_commit_id: head, force_merge: false };
  const reply = await client.send({ method: "POST", path: `pulls/${number}/merge`, body });
  if (reply.ok) return { result: "merged" };
  if (!isRefusal(reply) && reply.status !== 404) throw faultOf(reply);
  return explainRefusal(client, number, head, reply);
}

/** Gitea's answer is often blank or ambiguous, so the pull request itself is asked first. */
async function explainRefusal(
  client: Client,
  number: number,
  head: string,
  reply: Reply,
): Promise<MergeOutcome> {
  const state = await readPull(client, number);
  const complaint = complaintOf(reply);
  if (state.pull.head !== head || complaint.includes("head out of date")) return { result: "moved" };
  if (state.pull.state === "merged") return { result: "merged" };
  if (state.pull.state === "closed") return refused("The pull request is closed. Reopen it.");
  if (/try again later|push out of date/i.test(complaint)) {
    return (await readConflicts(client, state)) === "some" ? refused(CONFLICT) : { result: "later" };
  }
  if (reply.status === 409 && /^$|conflict/i.test(complaint)) return refused(CONFLICT);
  const cure = cureFor(complaint, CURES) ?? "A maintainer has to merge it.";
  return refused(`Gitea refused the merge: ${complaint || `status ${reply.status}`}. ${cure}`);
}
