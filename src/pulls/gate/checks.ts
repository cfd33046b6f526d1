import { allOf, BY_APPROVAL, block, type Condition, pass, type Unmet, wait } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import { AWAITING_APPROVAL, type Check, type RequiredCheck } from "../../domain/pull.ts";
import type { PullState } from "../../domain/pull-state.ts";
import { satisfies } from "../../domain/required-checks.ts";
import { type CheckFacts, hasPassed, headChecks, requiredChecks } from "./ci.ts";
import type { GateFacts } from "./facts.ts";
import { isWaived } from "./silence.ts";
import { failedWithTarget } from "./target.ts";

const FILES_NAMED = 5;

const UNREAD_PROTECTION = wait("checks", "Branch protection's required checks could not be read.", {
  move: "maintainer",
  cure: "Let the token read them.",
  kind: "unknown",
  task: "fault",
});

/** The gate's condition, for which a maintainer's approval and the target's history count too. */
export function checksPassed(facts: GateFacts): Condition {
  const isApproved = isWaived(facts);
  return reportedChecks(facts, isApproved, (check) => {
    const failed = resultOf(check);
    if (check.state !== "failed") return failed;
    if (failedWithTarget(check, facts)) {
      const why = `${failed.why} It also failed on the target, which has since been repaired.`;
      return block(check.name, why, { ...facts.updating, isOnForge: "partly" });
    }
    if (!check.wasSkippedSince) return failed;
    return isApproved
      ? pass(check.name, `${failed.why} A later run skipped it, and a maintainer has approved it.`)
      : block(check.name, `${failed.why} A later run skipped it.`, { ...BY_APPROVAL, isOnForge: "partly" });
  });
}

/** What has reported on the head has passed, and something really ran. That much is known before a verdict. */
export function reportedChecks(facts: CheckFacts, isApproved = false, judge = resultOf): Condition {
  const { snapshot, policy } = facts;
  if (!snapshot.checks) return unreadChecks(snapshot);
  const checks = headChecks(facts);
  const required = requiredChecks(snapshot, policy.merge).filter(({ name }) => !isVerdictName(name));
  const absent = snapshot.requiredChecks ? unreported(required, checks) : [UNREAD_PROTECTION];
  const parts = [...checks.map(judge), ...absent];

  const ci = checks.filter((check) => !isVerdictName(check.name));
  const hasNothingRun = absent.length === 0 && ci.every((one) => one.state === "passed" && !hasPassed(one));
  if (hasNothingRun && !policy.merge.noCi) parts.push(nothingRan(ci, isApproved));
  const whenMet = ci.length > 0 ? "Every check passed." : "The policy says that there is no CI.";
  return allOf("checks", whenMet, parts);
}

export function unreadChecks({ checksUnread }: PullState): Unmet {
  const {
    problem = "The checks could not be read.",
    cure = "Let the token read checks and commit statuses.",
  } = checksUnread ?? {};
  return wait("checks", problem, {
    move: "maintainer",
    cure,
    kind: "unknown",
    task: "fault",
    isOnForge: true,
  });
}

export function unreported(required: RequiredCheck[], checks: Check[]): Unmet[] {
  return required
    .filter((wanted) => !checks.some((check) => satisfies(check, wanted)))
    .map(({ name }) => {
      const cure = `Wait for ${name}, or start it.`;
      return wait(name, `The required check ${name} has not reported.`, {
        move: "ci",
        isSilent: true,
        cure,
        isOnForge: true,
      });
    });
}

function nothingRan(skipped: Check[], isApproved: boolean): Condition {
  if (skipped.length === 0) {
    const cure =
      "If CI does not start, its author can push again. If there is no CI, set `merge.noCi: true`.";
    return wait("ci", "No check has reported on this commit.", { move: "ci", isSilent: true, cure });
  }
  return isApproved
    ? pass("ci", "Every check was skipped, and a maintainer has approved it.")
    : wait("ci", "Every check was skipped, so nothing has tested it.", BY_APPROVAL);
}

/** What one check shows by itself. */
export function resultOf(check: Check): Condition {
  const { name, state, detail, summary, url, sharedBy } = check;
  if (state === "passed")
    return pass(name, `The check ${name} ${hasPassed(check) ? "passed" : `was ${detail}`}.`);
  const seen = { url, isOnForge: true };
  if (detail === AWAITING_APPROVAL) {
    const cure = "A maintainer can approve its run on the pull request's page.";
    return wait(name, `The workflow ${name} has not run.`, { ...seen, move: "maintainer", cure });
  }
  if (sharedBy) {
    const more = sharedBy.length > FILES_NAMED ? ` and ${sharedBy.length - FILES_NAMED} more` : "";
    const files = `${sharedBy.slice(0, FILES_NAMED).join(", ")}${more}`;
    const [sources, each] =
      sharedBy.length > 1
        ? [`workflows (${files})`, "workflow"]
        : [`jobs of ${files}`, "job, and each cell of a matrix,"];
    const why = `The check ${name} can come from several ${sources}, so one's pass may hide another's result.`;
    const cure = `Give each ${each} its own \`name\`, and bring that change into this branch.`;
    return block(name, why, { ...seen, move: "maintainer", cure, kind: "unknown", task: "fault" });
  }
  if (state === "pending") return wait(name, `The check ${name} has not finished.`, { ...seen, move: "ci" });
  const how = /^(failure|failed|)$/i.test(detail) ? "" : ` (${detail.toLowerCase().replaceAll("_", " ")})`;
  const failed = `The check ${name} failed${how}`;
  return block(name, `${failed}.`, {
    ...seen,
    move: "author",
    cure: `Fix ${name}, or run it again.`,
    priority: "P0",
    kind: "check",
    quote: summary,
    problems: [{ text: `${failed}${summary ? `: ${summary}` : "."}` }],
  });
}
