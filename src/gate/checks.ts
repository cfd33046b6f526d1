import { allOf, block, type Condition, pass, wait } from "../domain/condition.ts";
import { isOwnCheck, isVerdictName } from "../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../domain/own-job.ts";
import type { Check, RequiredCheck } from "../domain/pull.ts";
import { satisfies } from "../domain/required-checks.ts";
import type { GateFacts } from "./facts.ts";

export function checksPassed({
  snapshot,
  policy,
  identity,
}: Pick<GateFacts, "snapshot" | "policy" | "identity">): Condition {
  if (!snapshot.checks) return wait("checks", "The checks could not be read. Let the token read them.");
  if (!snapshot.requiredChecks)
    return wait("checks", "Branch protection's required checks could not be read.");

  // The verdict counts as `approved`. Waiting for its check as well would be waiting on itself.
  // Nor is the Action's job CI, whichever host is looking.
  const checks = snapshot.checks.filter(
    (check) => !isOwnCheck(check, identity) && !isOwnJob(check, STANDARD_JOB),
  );
  const required: RequiredCheck[] = [
    ...snapshot.requiredChecks,
    ...policy.merge.requiredChecks.map((name) => ({ name })),
  ];
  const absent = required
    .filter((wanted) => !isVerdictName(wanted.name) && !checks.some((check) => satisfies(check, wanted)))
    .map(({ name }) => wait(name, `The required check ${name} has not reported.`));
  const parts = [...checks.map(reported), ...absent];

  const hasCi = checks.some((check) => !isVerdictName(check.name));
  if (!hasCi && absent.length === 0 && !policy.merge.noCi) {
    parts.push(
      wait("ci", "No check has reported on this commit. If there is no CI, set `merge.noCi: true`."),
    );
  }
  return allOf("checks", hasCi ? "Every check passed." : "The policy says that there is no CI.", parts);
}

function reported({ name, state, detail }: Check): Condition {
  if (state === "passed") return pass(name, `The check ${name} passed.`);
  if (state === "failed") return block(name, `The check ${name} failed (${detail.toLowerCase()}).`);
  return wait(name, `The check ${name} has not finished.`);
}
