import { block, type Condition, wait } from "../../domain/condition.ts";
import { isOwn } from "../../domain/own.ts";
import type { Thread } from "../../domain/pull.ts";
import { count } from "../../text/words.ts";
import { checksPassed } from "./checks.ts";
import type { GateFacts } from "./facts.ts";

const RULE = "conversation";
const WHO = "the pull request's author or a maintainer";

/** What branch protection holds against the open threads. It counts all: outdated ones, strangers' and Reeve's own. */
export function openConversations(facts: GateFacts): Condition[] {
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
      const which = `the ${thread.outdated ? "outdated " : ""}one that ${opener} began at ${placeOf(thread)}`;
      return block(RULE, `${rule}, and ${which} is open. Reeve leaves it to ${WHO} to answer and resolve.`);
    });
  const own = open.filter(({ id }) => resolving.ids.has(id));
  if (own.length === 0) return others;
  const holds = `${rule}, and Reeve has ${count(own.length, "open thread")} (${own.slice(0, 3).map(placeOf).join(", ")}).`;
  return [
    ...others,
    resolving.refusal
      ? block(RULE, `${holds} It could not resolve them, which ${WHO} can do. ${resolving.refusal}`, {
          needs: "resolve",
        })
      : wait(RULE, `${holds} It resolves them once nothing else holds the merge.`, { needs: "resolve" }),
  ];
}

const placeOf = ({ path, line }: Thread) => (line === null ? path : `${path}:${line}`);

export const lacksReview = ({ snapshot }: GateFacts) =>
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
