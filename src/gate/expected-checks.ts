import { allOf, block, type Condition, wait } from "../domain/condition.ts";
import { isVerdictName } from "../domain/own.ts";
import { type Check, CI_HISTORY_LENGTH } from "../domain/pull.ts";
import { countedChecks, hasFailed, hasPassed, headChecks, jobName, ranFor, timeOf } from "./ci.ts";
import type { Evidence, GateFacts } from "./facts.ts";

/** How long a check may take to start. One that merged pull requests went without is likely filtered by path. */
const MINUTES = { usual: 30, optional: 10 };

/** A workflow that runs for a label, a review or the opening is not started by a push. */
const TESTS_A_HEAD = ["push", "pull_request"];

const OR_APPROVE = "or a maintainer can comment `/reeve approve`";

type Expected = { name: string; minutes: number /** Why silence is no answer. */; owed?: string };

/** The checks that have reported are all that there will be, and they tested it for this target. */
export function expectedChecks(facts: GateFacts, evidence: Evidence): Condition {
  const reported = headChecks(facts);
  const parts = [
    ...missing(facts, evidence, reported).flatMap((check) => awaited(check, facts, reported) ?? []),
    ...(facts.approvedAt === undefined ? beforeRetarget(reported, evidence) : []),
  ];
  return allOf("expected-checks", "No check that usually runs is missing.", parts);
}

function missing(facts: GateFacts, evidence: Evidence, reported: Check[]): Expected[] {
  const ci = (checks: Check[]) =>
    countedChecks(checks, facts).filter((check) => ranFor(TESTS_A_HEAD, check) && !isVerdictName(check.name));
  const jobsOf = (checks: Check[]) => new Set(checks.map(jobName));
  const exactName = ({ name }: Check) => name.toLowerCase();
  const merged = evidence.merged.map(ci).filter((checks) => checks.length > 0);
  const [ranOn, passedOn] = [merged.map(jobsOf), merged.map((checks) => jobsOf(checks.filter(hasPassed)))];
  const [jobs, names] = [jobsOf(reported), new Set(reported.map(exactName))];
  const answered = jobsOf(reported.filter((check) => check.state !== "passed" || hasPassed(check)));

  const expected = new Map<string, Expected>();
  const expect = (check: Check, owed?: string) => {
    const isOptional = ranOn.some((ran) => !ran.has(jobName(check)));
    // One that was skipped has had its say, so there is nothing to wait for.
    const minutes = owed && jobs.has(jobName(check)) ? 0 : isOptional ? MINUTES.optional : MINUTES.usual;
    expected.set(jobName(check), { name: check.name, minutes, ...(owed && { owed }) });
  };

  const usual =
    merged.length > 0 ? merged.flat() : (evidence.target.map(ci).find(({ length }) => length) ?? []);
  const earlier = ci(evidence.earlierHeads.flat());
  for (const check of usual) if (!jobs.has(jobName(check))) expect(check);
  for (const check of earlier) if (!names.has(exactName(check))) expect(check);
  // No filter by path has spared any of these, so it was more likely a `[skip ci]`, or an outage.
  const isRoutine = merged.length === CI_HISTORY_LENGTH && !evidence.isOnlyProse;
  for (const check of isRoutine ? usual : []) {
    if (!answered.has(jobName(check)) && passedOn.every((passed) => passed.has(jobName(check))))
      expect(check, `ran on each of the last ${CI_HISTORY_LENGTH} pull requests`);
  }
  for (const check of lastResults(earlier))
    if (hasFailed(check) && !answered.has(jobName(check))) expect(check, "failed on an earlier commit");
  return [...expected.values()];
}

function lastResults(checks: Check[]): Check[] {
  const results = [...checks.filter(hasPassed), ...checks.filter(hasFailed)];
  const oldestFirst = results.toSorted((one, other) => timeOf(one.updatedAt) - timeOf(other.updatedAt));
  return [...new Map(oldestFirst.map((check) => [jobName(check), check])).values()];
}

function awaited(
  { name, minutes, owed }: Expected,
  facts: GateFacts,
  reported: Check[],
): Condition | undefined {
  const { approvedAt, seenSince, now } = facts;
  const lastReport = reported.reduce((last, { updatedAt }) => Math.max(last, timeOf(updatedAt)), 0);
  if (owed && approvedAt === undefined) {
    const why = `The check ${name} ${owed}, and has not run on this one. It has to pass, ${OR_APPROVE}.`;
    return block(name, why, { needs: "maintainer" });
  }
  // An approval from before CI fell silent was not given with the missing check in view.
  if (owed && timeOf(approvedAt) >= lastReport) return undefined;
  const end = Math.max(lastReport, seenSince.getTime()) + minutes * 60_000;
  if (minutes === 0 || end <= now.getTime()) return undefined;
  const why = `The check ${name} usually runs, and has not reported. It may not apply here, so Reeve waits for it until CI has been silent for ${minutes} minutes.`;
  return wait(name, why, { needs: "ci", until: new Date(end).toISOString() });
}

/** Against another target the same commit makes another tree, and may call for other workflows. */
function beforeRetarget(reported: Check[], { retargetedAt }: Evidence): Condition[] {
  if (retargetedAt === undefined) return [];
  const retargeted = timeOf(retargetedAt);
  // Times are in whole seconds. A check may start in that of the retarget, but hardly finish in it.
  const isStale = ({ startedAt, updatedAt }: Check) =>
    timeOf(updatedAt) <= retargeted || timeOf(startedAt ?? updatedAt) < retargeted;
  return reported
    .filter((check) => check.state === "passed" && isStale(check))
    .map(({ name }) =>
      wait(
        name,
        `The check ${name} ran before the target branch was changed. Its author can push to start it anew, ${OR_APPROVE}.`,
      ),
    );
}
