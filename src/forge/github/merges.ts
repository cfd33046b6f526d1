import { z } from "zod";
import type { MergeOutcome, MergeRequest, Merges } from "../port.ts";
import type { Client } from "./client.ts";
import { type GitHubError, onStatus, parseReply } from "./failure.ts";
import { PullState } from "./nodes.ts";
import { StandingNode, type StandingQuery, standingOf } from "./standing.ts";

const MERGE = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge";
const Merged = z.object({ merged: z.literal(true) });

const LastLook = StandingNode.extend({
  state: PullState,
  isDraft: z.boolean(),
  headRefOid: z.string(),
  baseRefName: z.string(),
  isMergeQueueEnabled: z.boolean(),
});
const LAST_LOOK = { fields: "state isDraft headRefOid baseRefName isMergeQueueEnabled", schema: LastLook };

const QUEUE_CURE = "Reeve does not use merge queues, so add it to the queue by hand.";
const PROTECTION_CURE = "Meet the branch's rules, or merge it by hand: Reeve never bypasses them.";
const RETRYABLE = /branch was modified|try (the merge )?again|already in progress/i;
const CURES: [RegExp, string][] = [
  [/workflows?`? (permission|scope)/i, "Give the token or App the workflow permission, or merge it by hand."],
  [/merge queue/i, QUEUE_CURE],
  [
    /(merges|merge commits) are not allowed|merge method|be rebased/i,
    "Allow that merge method in the repository's settings, or name another in Reeve's policy.",
  ],
  [/not mergeable|conflict/i, "Resolve its conflicts with the target branch."],
  [/required|review|protected|rule violation|not authorized to push/i, PROTECTION_CURE],
];

const refused = (refusal: string): MergeOutcome => ({ result: "refused", refusal });

export function createMerges(client: Client, ask: StandingQuery): Merges {
  return {
    async merge(number, request) {
      const { head, method } = request;
      // GitHub lets an admin's token through protection unasked, so the refusal has to be Reeve's own.
      const obstacle = obstacleIn((await ask(number, LAST_LOOK)).data, request);
      if (obstacle) return obstacle;
      return client.write(MERGE, { pull_number: number, sha: head, merge_method: method }).then(
        (reply): MergeOutcome => {
          parseReply(MERGE, Merged, reply);
          return { result: "merged" };
        },
        onStatus([403, 405, 409, 422], outcomeOf),
      );
    },
  };
}

function obstacleIn(pull: z.infer<typeof LastLook>, { head, base }: MergeRequest): MergeOutcome | undefined {
  const { conflicts, protection, stacked } = standingOf(pull);
  if (pull.headRefOid !== head || pull.baseRefName !== base) return { result: "moved" };
  if (pull.state === "merged") return { result: "merged" };
  if (pull.state === "closed") return refused("It is closed. Reopen it first.");
  if (pull.isDraft) return refused("It is a draft. Mark it ready for review.");
  if (stacked)
    return refused("It would merge the pull requests below it in its stack too. Merge those first.");
  if (pull.isMergeQueueEnabled) return refused(`The target branch has a merge queue. ${QUEUE_CURE}`);
  if (conflicts === "some") return refused("It conflicts with the target branch. Resolve the conflicts.");
  if (protection === "blocked") return refused(`Branch protection blocks it. ${PROTECTION_CURE}`);
  if (protection === "behind") return refused("Branch protection wants it up to date. Update its branch.");
  return protection === "satisfied" && conflicts === "none" ? undefined : { result: "later" };
}

function outcomeOf({ status, said, message }: GitHubError): MergeOutcome {
  const cure = CURES.find(([words]) => words.test(said))?.[1];
  if (status === 409) return { result: "moved" };
  if (status === 405 && RETRYABLE.test(said)) return { result: "later" };
  return refused(cure ? `${said}. ${cure}` : message);
}
