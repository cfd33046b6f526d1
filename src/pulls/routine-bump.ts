import { blocks } from "../domain/finding.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { Policy } from "../policy/schema.ts";
import { sentence } from "../text/words.ts";
import { isDistrusted } from "./admission.ts";
import type { Case, Circumstances } from "./facts.ts";
import { reportedChecks } from "./gate/checks.ts";
import { BEFORE_REVIEW } from "./gate/review-remedies.ts";
import type { Inspection } from "./record.ts";

/** By the exact login: on GitHub no person's can end in `[bot]`, and Gitea has no other mark of a bot. */
export function isDependencyBot({ pull: { author } }: Pick<Case, "pull">, { dependencies }: Policy): boolean {
  return (
    dependencies.enabled &&
    dependencies.bots.some((login) => login.toLowerCase() === author?.login.toLowerCase())
  );
}

/** The one way to an approval with no model and no person. Undefined: it takes the ordinary way. */
export function routineBumpState(
  item: Case,
  { routineBump }: Inspection,
  byRules: Verdict,
  { setup, identity }: Circumstances,
) {
  const isClean = !byRules.findings.some((finding) => blocks(finding) || finding.needsPerson);
  if (routineBump === undefined || !isClean || !isDependencyBot(item, setup.policy) || isDistrusted(item))
    return undefined;
  const checks =
    item.snapshot && reportedChecks({ snapshot: item.snapshot, policy: setup.policy, identity }).state;
  if (checks === "block") return undefined;
  if (checks !== "pass")
    return {
      decision: "needs-human",
      reason: "A routine bump, waiting for its checks.",
      remedy: BEFORE_REVIEW.checks,
    } as const;
  const reason = `A routine bump that passes the rules and the checks: ${sentence(routineBump)}`;
  return { decision: "approve", reason } as const;
}
