import { allOf, block, type Condition, pass, type Remedy, wait } from "../../domain/condition.ts";
import { isOwn } from "../../domain/own.ts";
import { placeText } from "../../domain/place.ts";
import { count } from "../../text/words.ts";
import { checksPassed } from "./checks.ts";
import type { GateFacts } from "./facts.ts";

const WHO = "the pull request's author or a maintainer";

export function protection(facts: GateFacts): Condition {
  const said = protectionState(facts);
  const threads = openConversations(facts);
  if (threads.length === 0) return said;
  const isExplained = facts.snapshot.protection === "blocked" && !lacksReview(facts);
  return allOf("protection", said.why, isExplained ? threads : [said, ...threads]);
}

/** An admin's token can merge past protection, so the forge's refusal cannot be relied on. */
function protectionState({ snapshot, updating }: GateFacts): Condition {
  const source = "branch protection";
  switch (snapshot.protection) {
    case "satisfied":
      return pass("protection", "Branch protection allows the merge.");
    case "blocked":
      return wait("protection", "Branch protection is not satisfied yet, and Reeve never bypasses it.", {
        ...(snapshot.reviewDecision === "required" ? APPROVAL_REQUIRED : REFUSED),
        needs: "review",
        lags: "perhaps",
      });
    case "behind": {
      const why = `Branch protection wants it up to date with ${snapshot.pull.base}.`;
      return block("protection", why, { ...updating, source, isOnForge: "partly" });
    }
    case "unknown": {
      const why = "The forge has not yet said whether branch protection allows the merge.";
      return wait("protection", why, { move: "forge", kind: "unknown", source, lags: "perhaps" });
    }
  }
}

export const APPROVAL_REQUIRED: Remedy = {
  move: "reviewers",
  cure: "Ask a reviewer to approve it.",
  kind: "approvals",
  source: "reviews",
  isOnForge: true,
};

/** The forge gives no reason. */
export const REFUSED: Remedy = {
  move: "maintainer",
  cure: "See the pull request's page for the rules that apply.",
  kind: "unknown",
  source: "branch protection",
  isOnForge: "partly",
};

/** What branch protection holds against the open threads. It counts all: outdated ones, strangers' and Reeve's own. */
function openConversations(facts: GateFacts): Condition[] {
  const rule = ruleInWords(facts);
  if (!rule) return [];
  const { snapshot, identity, resolving } = facts;
  const open = snapshot.threads.filter(({ resolved }) => !resolved);
  const others = open
    .filter(({ id }) => !resolving.ids.has(id))
    .map((thread) => {
      const [first] = thread.comments;
      const opener =
        first && isOwn(first, identity) ? "Reeve" : (first?.author?.login ?? "a deleted account");
      const which = `the ${thread.outdated ? "outdated " : ""}one that ${opener} began at ${placeText(thread)}`;
      const cure = `Reeve leaves it to ${WHO} to answer and resolve.`;
      return block("conversation", `${rule}, and ${which} is open.`, {
        move: "author",
        cure,
        url: first?.url,
      });
    });
  const own = open.filter(({ id }) => resolving.ids.has(id));
  if (own.length === 0) return others;
  const why = `${rule}, and Reeve has ${count(own.length, "open thread")} (${own
    .slice(0, 3)
    .map((one) => placeText(one))
    .join(", ")}).`;
  if (!resolving.refusal) {
    const cure = "It resolves them once nothing else holds the merge.";
    return [...others, wait("conversation", why, { move: "reeve", cure, needs: "resolve", order: "last" })];
  }
  const cure = `It could not resolve them, which ${WHO} can do. ${resolving.refusal}`;
  return [
    ...others,
    block("conversation", why, { move: "maintainer", cure, needs: "resolve", task: "fault" }),
  ];
}

const lacksReview = ({ snapshot }: GateFacts) =>
  snapshot.reviewDecision !== "approved" && snapshot.reviewDecision !== "not-required";

/** Where the rule cannot be read, a refusal that neither reviews nor checks explain points to it. */
function ruleInWords(facts: GateFacts): string | undefined {
  const { threadResolution, protection, queue } = facts.snapshot;
  if (!threadResolution || queue.entry) return undefined;
  if (threadResolution === "required") return "Branch protection wants every conversation resolved";
  return protection === "blocked" && !lacksReview(facts) && checksPassed(facts).state === "pass"
    ? "Branch protection refuses the merge. It may want every conversation resolved"
    : undefined;
}
