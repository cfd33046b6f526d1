import { z } from "zod";
import type { MergeOutcome, MergeRequest, Merges, Outcome } from "../port.ts";
import { CANNOT_UPDATE, type Cures, cureFor, DONE, notDone, refused } from "../refusals.ts";
import type { Client } from "./client.ts";
import { type GitHubError, onStatus, outcomeOf, parseReply } from "./failure.ts";
import { mergeAsync, readResult } from "./merge-async.ts";
import { MergeStateNode, type MergeStateQuery, mergeStateOf } from "./merge-state.ts";
import { PullNode } from "./nodes.ts";
import { dequeue, enqueue } from "./queue.ts";

const UPDATE = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch";

const UPDATE_REFUSALS: Cures = [
  [/expected head sha/i, CANNOT_UPDATE.moved],
  [/conflict/i, CANNOT_UPDATE.conflict],
  [
    /workflow/i,
    "The update changes a workflow. Give the token or App the workflow permission, or update it by hand.",
  ],
  [/permission|not accessible/i, CANNOT_UPDATE.forbidden],
];

const MERGE = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge";
const Merged = z.object({ merged: z.literal(true) });

const BeforeMerge = MergeStateNode.extend({
  ...PullNode.pick({ state: true, isDraft: true, headRefOid: true, baseRef: true }).shape,
  id: z.string(),
});
const BEFORE_MERGE = {
  fields: "state isDraft headRefOid baseRefName baseRef { target { oid } } id",
  schema: BeforeMerge,
};

const PROTECTION_CURE = "Meet the branch's rules, or merge it by hand: Reeve never bypasses them.";
const RETRYABLE = /branch was modified|try (the merge )?again|already in progress/i;
const CURES: Cures = [
  [/workflows?`? (permission|scope)/i, "Give the token or App the workflow permission, or merge it by hand."],
  [/(conversations?|comments) must be resolved/i, "Resolve its open conversations, outdated ones too."],
  [/merge queue/i, "Add it to the merge queue by hand."],
  [
    /(merges|merge commits) are not allowed|merge method|be rebased/i,
    "Allow that merge method in the repository's settings, or name another in Reeve's policy.",
  ],
  [/not mergeable|conflict/i, "Resolve its conflicts with the target branch."],
  [/required|review|protected|rule violation|not authorized to push/i, PROTECTION_CURE],
];

export function createMerges(client: Client, queryState: MergeStateQuery): Merges {
  const read = async (number: number) => (await queryState(number, BEFORE_MERGE)).data;
  return {
    async merge(number, request) {
      const pull = await read(number);
      // GitHub lets an admin's token through protection unasked, so the refusal has to be Reeve's own.
      const reason = reasonNotToMerge(pull, request);
      if (reason) return reason;
      if (pull.stackEntry) {
        const outcome = await mergeAsync(client, number, request, pull.isMergeQueueEnabled).then(
          explained,
          onStatus([403, 404, 422], whyNotMerged),
        );
        if (outcome.result !== "refused") return outcome;
        return reasonNotToMerge(await read(number), request) ?? outcome;
      }
      if (!pull.isMergeQueueEnabled) return mergeNow(client, number, request);
      const outcome = await enqueue(client, pull.id, request.head);
      if (outcome.done) return { result: "queued" };
      // A push, or someone else's enqueueing, is told from a refusal by the facts and not by its words.
      return reasonNotToMerge(await read(number), request) ?? refused(outcome.refusal);
    },
    result: (number, id) => readResult(client, number, id).then((outcome) => outcome && explained(outcome)),
    async dequeue(number) {
      const pull = await read(number);
      if (!pull.mergeQueueEntry) return outOfQueue(pull);
      const outcome = await dequeue(client, pull.id);
      if (outcome.done) return outcome;
      const now = await read(number);
      return now.mergeQueueEntry ? outcome : outOfQueue(now);
    },
    updateBranch(number, expectedHead) {
      const write = client.write(UPDATE, { pull_number: number, expected_head_sha: expectedHead });
      return outcomeOf(write, [403, 422], ({ said }) => {
        if (/no new commits/i.test(said)) return DONE;
        return notDone(
          cureFor(said, UPDATE_REFUSALS) ??
            `GitHub refused to update its branch: ${said}. Update it by hand.`,
        );
      });
    },
  };
}

function mergeNow(client: Client, number: number, { head, method }: MergeRequest): Promise<MergeOutcome> {
  return client.write(MERGE, { pull_number: number, sha: head, merge_method: method }).then(
    (reply): MergeOutcome => {
      parseReply(MERGE, Merged, reply);
      return { result: "merged" };
    },
    onStatus([403, 404, 405, 409, 422], whyNotMerged),
  );
}

function outOfQueue({ state }: z.infer<typeof BeforeMerge>): Outcome {
  return state === "merged" ? notDone("It is merged already. Revert it by hand.") : DONE;
}

function reasonNotToMerge(
  pull: z.infer<typeof BeforeMerge>,
  { head, base, baseCommit }: MergeRequest,
): MergeOutcome | undefined {
  const { conflicts, protection, stacked } = mergeStateOf(pull);
  if (pull.headRefOid !== head || pull.baseRefName !== base) return { result: "moved" };
  if (pull.state === "merged") return { result: "merged" };
  if (pull.state === "closed") return refused("It is closed. Reopen it first.");
  if (baseCommit !== undefined && pull.baseRef?.target.oid !== baseCommit) return { result: "moved" };
  if (pull.isDraft) return refused("It is a draft. Mark it ready for review.");
  if (stacked)
    return refused("It would merge the pull requests below it in its stack too. Merge those first.");
  if (pull.mergeQueueEntry) return { result: "queued" };
  if (conflicts === "some") return refused("It conflicts with the target branch. Resolve the conflicts.");
  if (protection === "blocked") return refused(`Branch protection blocks it. ${PROTECTION_CURE}`);
  if (protection === "behind") return refused("Branch protection wants it up to date. Update its branch.");
  return protection === "satisfied" && conflicts === "none" ? undefined : { result: "later" };
}

function explained(outcome: MergeOutcome): MergeOutcome {
  if (outcome.result !== "refused") return outcome;
  const said = outcome.refusal;
  return refused(`${said}. ${cureFor(said, CURES) ?? "A maintainer can merge it by hand."}`);
}

function whyNotMerged({ status, said, message }: GitHubError): MergeOutcome {
  const cure = cureFor(said, CURES);
  if (status === 409) return { result: "moved" };
  if (status === 405 && RETRYABLE.test(said)) return { result: "later" };
  return refused(cure ? `${said}. ${cure}` : message);
}
