// Whether Reeve itself can do the merging: there, now and with this token.
import { utcDay } from "../../budget/caps.ts";
import { block, type Condition, pass, type Remedy, wait } from "../../domain/condition.ts";
import { DAY } from "../../engine/backoff.ts";
import { may } from "../../policy/abilities.ts";
import { allowsBranch, exceptsBranch } from "../../policy/branches.ts";
import type { GateFacts } from "./facts.ts";

const BY_HAND: Remedy = { move: "maintainer", priority: "P3", task: "merge" };

export function allowedBranch({ snapshot: { pull }, policy }: GateFacts): Condition {
  if (exceptsBranch(policy.merge.branches, pull.base)) {
    const why = `An exception in \`merge.branches\` keeps Reeve out of ${pull.base}.`;
    return block("branch", why, { ...BY_HAND, cure: "Remove it, or merge by hand." });
  }
  if (allowsBranch(policy, pull.base)) return pass("branch", `The policy allows merging into ${pull.base}.`);
  const why = `Reeve merges into ${pull.base} only once the policy names it in \`merge.branches\`.`;
  return block("branch", why, { ...BY_HAND, cure: "Name it there, or merge by hand." });
}

export function notEjected({ wasEjected }: GateFacts): Condition {
  if (!wasEjected) return pass("queue", "No merge queue has turned it down.");
  const cure = "Push a fix, or a maintainer can queue it again.";
  return block("queue", "It left the merge queue unmerged.", { move: "maintainer", task: "fault", cure });
}

/** It asks a maintainer to queue the pull request, so it shows only once all else has passed. */
export function canEnqueue({ snapshot, policy, pushStartsCi }: GateFacts, rest: Condition) {
  const { isEnabled, entry } = snapshot.queue;
  if (rest.state !== "pass" || !may(policy, "merge") || !isEnabled || entry || pushStartsCi) return undefined;
  return block(
    "queue",
    "What a job's token adds to the merge queue starts no CI, so Reeve does not add it.",
    {
      ...BY_HAND,
      cure: "A maintainer can add it, or run Reeve as an App or with a personal token.",
    },
  );
}

export function storeKept({ isStoreLost }: GateFacts): Condition {
  if (!isStoreLost) return pass("store", "No loss of the store is waiting to be acknowledged.");
  const why = "Reeve has worked here before, but its store is new, so it has forgotten whom you blocked.";
  const cure =
    "Restore the store, or block them again and comment `/reeve acknowledge` on any open pull request.";
  return wait("store", why, { move: "maintainer", priority: "P3", command: "/reeve acknowledge", cure });
}

export function dailyCap({ otherMergesToday, policy: { merge }, now }: GateFacts): Condition {
  if (otherMergesToday < merge.maxPerDay) return pass("daily-cap", "The day's cap on merges is not reached.");
  const why = "Reeve has made the day's `merge.maxPerDay` merges, and goes on at midnight UTC.";
  const until = new Date(Date.parse(utcDay(now)) + DAY).toISOString();
  return wait("daily-cap", why, { move: "reeve", priority: "P3", order: "last", until });
}
