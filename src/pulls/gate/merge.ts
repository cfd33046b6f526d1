import { allOf, block, type Condition, pass, wait } from "../../domain/condition.ts";
import { isOwn } from "../../domain/own.ts";
import { stancesOf } from "../../domain/stances.ts";
import { allowsBranch, exceptsBranch } from "../../policy/branches.ts";
import { shortCommit } from "../../text/words.ts";
import { checksPassed } from "./checks.ts";
import { lacksReview, openConversations } from "./conversations.ts";
import type { GateFacts } from "./facts.ts";
import { dailyCap, withinLimits } from "./limits.ts";
import { ownFix } from "./own-fix.ts";
import { tested } from "./tested.ts";

const CONDITIONS = [
  open,
  approved,
  sameHeadApproved,
  checksPassed,
  tested,
  notHeld,
  nobodyObjects,
  nothingRaised,
  allowedBranch,
  noConflicts,
  protection,
  alone,
  queue,
  withinLimits,
  ownFix,
  storeKept,
  dailyCap,
];

/** May this merge? Only a root that passes says yes. */
export function mergeGate(facts: GateFacts): Condition {
  return allOf(
    "merge",
    "Every condition holds.",
    CONDITIONS.map((condition) => condition(facts)),
  );
}

function open({ snapshot: { pull } }: GateFacts): Condition {
  if (pull.state !== "open") return block("open", `It is ${pull.state}.`);
  if (pull.draft) return wait("open", "It is a draft. Mark it as ready.");
  return pass("open", "It is open, and no draft.");
}

function approved({ snapshot: { pull }, verdict }: GateFacts): Condition {
  if (verdict.head !== pull.head || verdict.base !== pull.base) {
    return wait("approved", `The verdict is not for ${shortCommit(pull.head)} into ${pull.base}.`);
  }
  if (verdict.decision === "approve") return pass("approved", `Approved at ${shortCommit(pull.head)}.`);
  return (verdict.decision === "needs-human" ? wait : block)("approved", verdict.reason);
}

export function notHeld({ heldBy }: GateFacts): Condition {
  return heldBy.length === 0
    ? pass("hold", "Nobody holds it.")
    : block("hold", `Held by ${heldBy.join(", ")}. \`/reeve unhold\` lifts that.`);
}

function sameHeadApproved({ unapprovedSameHead }: GateFacts): Condition {
  return unapprovedSameHead.length === 0
    ? pass("same-head", "No pull request with this head is waiting for approval.")
    : wait(
        "same-head",
        `Pull request ${unapprovedSameHead.join(", ")} has this head too, and must be approved or closed.`,
      );
}

function nothingRaised({ objections }: GateFacts): Condition {
  const parts = objections.map(({ source, kind, cure }) => {
    if (kind === "unknown") return wait(source, `What ${source} wrote is unread. ${cure}`);
    const what = kind === "thread" ? "has an open thread" : "objects";
    return block(source, `${source} ${what}. ${cure}`);
  });
  return allOf("comments", "No objection is known. Prose is read last, once nothing else holds it.", parts);
}

function nobodyObjects({ snapshot, identity, outsiders }: GateFacts): Condition {
  const objections = stancesOf(snapshot.reviews.filter((review) => !isOwn(review, identity)))
    .filter(({ state, author }) => state === "changes-requested" && !(author && outsiders.has(author.id)))
    .map(({ author }) => author?.login ?? "a deleted account")
    .map((who) => block(who, `${who} requests changes. Their approval, or dismissing the review, lifts it.`));
  return allOf("reviews", "Nobody requests changes.", objections);
}

function allowedBranch({ snapshot: { pull }, policy }: GateFacts): Condition {
  if (exceptsBranch(policy.merge.branches, pull.base))
    return block(
      "branch",
      `An exception in \`merge.branches\` keeps Reeve out of ${pull.base}. Remove it, or merge by hand.`,
    );
  return allowsBranch(policy, pull.base)
    ? pass("branch", `The policy allows merging into ${pull.base}.`)
    : block("branch", `Reeve merges into ${pull.base} only once the policy names it in \`merge.branches\`.`);
}

function noConflicts({ snapshot: { conflicts, pull } }: GateFacts): Condition {
  if (conflicts === "none") return pass("conflicts", "There are no conflicts.");
  if (conflicts === "some") return block("conflicts", `It conflicts with ${pull.base}. Merge or rebase.`);
  return wait("conflicts", "The forge has not yet said whether it conflicts.", { needs: "forge" });
}

function protection(facts: GateFacts): Condition {
  const said = protectionState(facts);
  const threads = openConversations(facts);
  if (threads.length === 0) return said;
  const isExplained = facts.snapshot.protection === "blocked" && !lacksReview(facts);
  return allOf("protection", said.why, isExplained ? threads : [said, ...threads]);
}

/** An admin's token can merge past protection, so the forge's refusal cannot be relied on. */
function protectionState({ snapshot, updating }: GateFacts): Condition {
  switch (snapshot.protection) {
    case "satisfied":
      return pass("protection", "Branch protection allows the merge.");
    case "blocked":
      return wait("protection", "Branch protection is not satisfied yet, and Reeve never bypasses it.", {
        needs: "review",
      });
    case "behind":
      return block(
        "protection",
        `Branch protection wants it up to date with ${snapshot.pull.base}. ${updating}`,
        { needs: "update" },
      );
    case "unknown":
      return wait("protection", "The forge has not yet said whether branch protection allows the merge.", {
        needs: "forge",
      });
  }
}

function alone({ snapshot, below }: GateFacts): Condition {
  if (below !== undefined)
    return wait("stack", `It targets the branch of pull request ${below}, which goes first.`);
  return snapshot.stacked
    ? wait("stack", "Merging it would merge the pull requests below it. They go first.")
    : pass("stack", "It merges no other pull request.");
}

function queue({ wasEjected, cannotEnqueue }: GateFacts): Condition {
  if (wasEjected)
    return block(
      "queue",
      "It left the merge queue unmerged. Push a fix, or a maintainer can queue it again.",
    );
  return cannotEnqueue
    ? block(
        "queue",
        "What a job's token adds to the merge queue starts no CI, so Reeve does not add it. A maintainer can add it, or run Reeve as an App or with a personal token.",
        { needs: "maintainer" },
      )
    : pass("queue", "No merge queue has turned it down.");
}

function storeKept({ isStoreLost }: GateFacts): Condition {
  return isStoreLost
    ? wait(
        "store",
        "Reeve has worked here before, but its store is new, so it has forgotten whom you blocked. Restore the store, or block them again and comment `/reeve acknowledge` on any open pull request.",
        { needs: "maintainer" },
      )
    : pass("store", "No loss of the store is waiting to be acknowledged.");
}
