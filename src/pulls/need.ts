import { type Condition, unmet } from "../domain/condition.ts";
import type { Need } from "../engine/overview/schema.ts";
import { may } from "../policy/abilities.ts";
import { isDistrusted } from "./admission.ts";
import { holders } from "./commands/hold.ts";
import type { PullFacts } from "./facts.ts";
import { LIFT } from "./gate/limits.ts";
import type { Judgement } from "./judgement.ts";
import { refusalOf } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";

const APPROVE = "Read it, and comment `/reeve approve` if it is good.";
const BY_HAND = "Merge it yourself, or remove the cause.";

/** Undefined while the next move is the author's, CI's or Reeve's own, or someone has put it on hold. */
export function pullNeed(facts: PullFacts, judgement: Judgement): Need | undefined {
  const { reviewState, closing } = judgement;
  const { pull, setup, record } = facts;
  if (pull.draft) return undefined;
  if (setup.fault) {
    const why = `The policy is broken, so automation has stopped. ${setup.fault.message}`;
    return { kind: "fault", why, lift: "Mend the policy on the default branch." };
  }
  if (reviewState.due || holders(record).length > 0) return undefined;
  if (reviewState.hold === "admission") return unadmitted(facts);
  switch (reviewState.decision) {
    case "request-changes":
      return undefined;
    case "needs-human":
      return undecided(reviewState);
    case "approve":
      return facts.snapshot.queue.entry ? undefined : unmerged(facts, judgement);
    case "close":
      if (facts.reopenedByMaintainer || (closing.state === "pass" && may(setup.policy, "close")))
        return undefined;
      return {
        kind: "close",
        why: reviewState.reason,
        lift: "Close it, or comment `/reeve approve` to overrule Reeve.",
      };
  }
}

function unadmitted(facts: PullFacts): Need {
  const who = isDistrusted(facts) ? "is blocked or has too little trust" : "has no write access";
  const why = `Its author ${who}, so only the built-in rules have run.`;
  return { kind: "admit", why, lift: "Comment `/reeve review` to have the model read it." };
}

function undecided({ hold, reason: why, retryAt, setback }: ReviewState): Need | undefined {
  if (hold === "pushing" || hold === "checks" || (retryAt && setback?.transient)) return undefined;
  if (hold === "unreadable") return { kind: "fault", why, lift: `Reeve keeps trying. ${APPROVE}` };
  if (setback)
    return { kind: "fault", why, lift: "Comment `/reeve review` to try again, or `/reeve approve`." };
  return { kind: "decide", why, lift: APPROVE };
}

function unmerged(facts: PullFacts, { gate, holds }: Judgement): Need | undefined {
  const isMerging = may(facts.setup.policy, "merge");
  if (holds.length === 0) {
    if (!isMerging)
      return {
        kind: "merge",
        why: "Every condition holds, and the policy leaves merging to you.",
        lift: "Merge it.",
      };
    const why = whyMergeFailed(facts);
    return why === undefined
      ? undefined
      : { kind: "fault", why: `The merge did not go through. ${why}`, lift: BY_HAND };
  }
  // An update comes last, so it keeps nobody from making their move.
  const [update] = holds.filter(({ needs }) => needs === "update");
  const others = holds.filter(({ needs }) => needs !== "update");
  if (update && others.length === 0 && !isMerging)
    return { kind: "merge", why: update.why, lift: "Update its branch, and merge it once CI has passed." };
  // By the top of the tree, since further down a check may be called anything.
  const needs = (gate.parts ?? []).flatMap((part) => {
    const leaves = unmet(part).filter((leaf) => others.includes(leaf));
    return part.rule === "daily-cap" || leaves.length === 0 ? [] : [needFor(part, leaves)];
  });
  return needs.includes(undefined) ? undefined : needs[0];
}

function whyMergeFailed(facts: PullFacts): string | undefined {
  const last = facts.record.log.findLast(
    ({ key, commit }) => key.startsWith("merge:") && commit === facts.pull.head,
  );
  return refusalOf(facts, "merge")?.reason ?? (last?.outcome === "failed" ? last.detail : undefined);
}

function needFor({ rule, state, why }: Condition, leaves: Condition[]): Need | undefined {
  if (leaves.every(({ needs }) => needs === "maintainer"))
    return { kind: "decide", why: leaves[0]?.why ?? why, lift: "Do as that says, or merge it yourself." };
  if (rule === "limits" || rule === "own-fix")
    return { kind: "decide", why: why.replace(LIFT, "").trim(), lift: APPROVE };
  if (rule === "comments" && state === "wait") return { kind: "fault", why, lift: APPROVE };
  if (leaves.every((leaf) => leaf.needs === "resolve" && leaf.state === "block"))
    return { kind: "fault", why, lift: "Resolve Reeve's threads." };
  if (rule === "branch")
    return { kind: "merge", why, lift: "Merge it yourself, or name the branch in the policy." };
  if (rule === "queue")
    return {
      kind: "fault",
      why: "It left the merge queue unmerged.",
      lift: "Queue it again, or ask for a fix.",
    };
  if (rule === "protection" && leaves.some(({ needs }) => needs === "review"))
    return {
      kind: "decide",
      why,
      lift: "Give what the branch's rules ask for, such as an approving review.",
    };
  return undefined;
}
