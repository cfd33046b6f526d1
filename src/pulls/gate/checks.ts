import { allOf, block, type Condition, pass, wait } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import { AWAITING_APPROVAL, type Check } from "../../domain/pull.ts";
import { satisfies } from "../../domain/required-checks.ts";
import { type CheckFacts, hasPassed, headChecks, requiredChecks } from "./ci.ts";
import type { GateFacts } from "./facts.ts";
import { LIFT } from "./limits.ts";
import { isWaived } from "./silence.ts";
import { failedWithTarget } from "./target.ts";

/** Before the verdict there are only the checks themselves to go by. */
type Facts = CheckFacts | GateFacts;

const waived = (facts: Facts) => "approvedAt" in facts && isWaived(facts);

/** What has reported on the head has passed, and something really ran. */
export function checksPassed(facts: Facts): Condition {
  const { snapshot, policy } = facts;
  if (!snapshot.checks) {
    const { problem = "The checks could not be read.", cure = "Let the token read them." } =
      snapshot.checksUnread ?? {};
    return wait("checks", `${problem} ${cure}`);
  }
  if (!snapshot.requiredChecks)
    return wait("checks", "Branch protection's required checks could not be read.");

  const checks = headChecks(facts);
  const absent = requiredChecks(facts)
    .filter((wanted) => !isVerdictName(wanted.name) && !checks.some((check) => satisfies(check, wanted)))
    .map(({ name }) => wait(name, `The required check ${name} has not reported.`, { needs: "ci" }));
  const parts = [...checks.map((check) => reported(check, facts)), ...absent];

  const ci = checks.filter((check) => !isVerdictName(check.name));
  if (
    !policy.merge.noCi &&
    absent.length === 0 &&
    ci.every((one) => one.state === "passed" && !hasPassed(one))
  )
    parts.push(nothingRan(ci, facts));
  return allOf(
    "checks",
    ci.length > 0 ? "Every check passed." : "The policy says that there is no CI.",
    parts,
  );
}

function nothingRan(skipped: Check[], facts: Facts): Condition {
  if (skipped.length === 0) {
    const cure =
      "If CI does not start, its author can push again. If there is no CI, set `merge.noCi: true`.";
    return wait("ci", `No check has reported on this commit. ${cure}`, { needs: "ci" });
  }
  return !waived(facts)
    ? wait("ci", `Every check was skipped, so nothing has tested it. ${LIFT}`, { needs: "maintainer" })
    : pass("ci", "Every check was skipped, and a maintainer has approved it.");
}

function reported(check: Check, facts: Facts): Condition {
  const { name, state, detail } = check;
  if (state === "passed")
    return pass(name, `The check ${name} ${hasPassed(check) ? "passed" : `was ${detail}`}.`);
  if (detail === AWAITING_APPROVAL) {
    const why = `The workflow ${name} has not run. A maintainer can approve its run on the pull request's page.`;
    return wait(name, why, { needs: "maintainer" });
  }
  if (state === "pending") return wait(name, `The check ${name} has not finished.`, { needs: "ci" });
  const failed = `The check ${name} failed (${detail.toLowerCase()}).`;
  if ("updating" in facts && failedWithTarget(check, facts))
    return block(
      name,
      `${failed} It also failed on the target, which has since been repaired. ${facts.updating}`,
      { needs: "update" },
    );
  if (!check.wasSkippedSince) return block(name, `${failed} Push a fix, or run it again.`);
  return waived(facts)
    ? pass(name, `${failed} A later run skipped it, and a maintainer has approved it.`)
    : block(name, `${failed} A later run skipped it. ${LIFT}`, { needs: "maintainer" });
}
