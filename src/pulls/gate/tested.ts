import { allOf, BY_APPROVAL, block, type Condition, pass, wait } from "../../domain/condition.ts";
import type { Evidence } from "../facts.ts";
import { timeOf } from "./ci.ts";
import { expectedChecks } from "./expected-checks.ts";
import type { GateFacts } from "./facts.ts";
import { targetGreen, upToDate } from "./target.ts";

/** Green checks say that the head passed. These say that the result of the merge did, and that it will arrive. */
export function tested(facts: GateFacts): Condition {
  const { evidence } = facts;
  if (!evidence) {
    const why = "Reeve looks at the target once it is approved and its checks have finished.";
    return wait("tested", why, { move: "reeve", isImplied: true });
  }
  if ("fault" in evidence) {
    const why = `Reeve could not read what CI has tested, and will try again. ${evidence.fault}`;
    return wait("tested", why, { move: "forge", kind: "unknown" });
  }
  const parts = [expectedChecks, targetGreen, upToDate, liveTarget].map((part) => part(facts, evidence));
  return allOf("tested", "CI has tested what would land.", parts);
}

function liveTarget({ snapshot, approvedAt }: GateFacts, { targetsOwnPull: own }: Evidence): Condition {
  const { base } = snapshot.pull;
  // An approval from while that was open was given to a change that would have arrived.
  if (!own || own.state === "open" || timeOf(approvedAt) > timeOf(own.updatedAt))
    return pass("live-target", `${base} is in use.`);
  const why = `Pull request ${own.number} from ${base} was ${own.state}, so a merge into that branch may go no further.`;
  const cure = `Change the target to ${own.base}. If the branch lives on, name it in \`merge.branches\`.`;
  return block("live-target", why, { ...BY_APPROVAL, cure });
}
