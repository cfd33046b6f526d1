import { allOf, block, type Condition, wait } from "../domain/condition.ts";
import { isVerdictName } from "../domain/own.ts";
import { type Check, CI_HISTORY_LENGTH } from "../domain/pull.ts";
import {
  checkKey,
  countedChecks,
  hasFailed,
  hasPassed,
  headChecks,
  jobKey,
  lastResults,
  ranFor,
  timeOf,
} from "./ci.ts";
import type { Evidence, GateFacts } from "./facts.ts";
import { isWaived, MINUTES, silentAt } from "./silence.ts";

/** The other events are about the pull request, such as its labels or reviews. */
const TESTS_A_HEAD = ["push", "pull_request"];

/** By its name, it looks at signatures, labels or the title, and runs none of the code. */
const PAPERWORK =
  /\b(cla|easycla|cla-?assistant|dco|label(s|l?er)?|triage|wip|title|semantic|commitlint|changelog|auto-?assign|greetings?|coderabbit)\b/i;

const OR_APPROVE = "or a maintainer can comment `/reeve approve`";

/** `owed` says why silence is no answer. */
type Expected = { name: string; minutes: number; owed?: string };

/** The checks that have reported are all that there will be, and they tested it for this target. */
export function expectedChecks(facts: GateFacts, evidence: Evidence): Condition {
  const reported = headChecks(facts);
  const absent = missing(facts, evidence, reported).flatMap((check) => awaited(check, facts) ?? []);
  const parts = [
    ...(absent.length > 0 ? absent : onlyPaperwork(facts, evidence, reported)),
    ...(facts.approvedAt === undefined ? beforeRetarget(facts, evidence, reported) : []),
  ];
  return allOf("expected-checks", "No check that usually runs is missing.", parts);
}

function missing(facts: GateFacts, evidence: Evidence, reported: Check[]): Expected[] {
  const ci = (checks: Check[]) =>
    countedChecks(checks, facts).filter(
      (check) => ranFor(TESTS_A_HEAD, check) && !check.job?.isWholeRun && !isVerdictName(check.name),
    );
  const jobsOf = (checks: Check[]) => new Set(checks.map(jobKey));
  const merged = evidence.merged.map(ci).filter(({ length }) => length > 0);
  const target = evidence.target.map(ci).filter(({ length }) => length > 0);
  const [ranOn, passedOn] = [merged.map(jobsOf), merged.map((checks) => jobsOf(checks.filter(hasPassed)))];
  const [jobs, keys, targetJobs] = [jobsOf(reported), new Set(reported.map(checkKey)), jobsOf(target.flat())];
  const ran = reported.filter((check) => check.state !== "passed" || hasPassed(check));
  const [ranJobs, ranKeys] = [jobsOf(ran), new Set(ran.map(checkKey))];
  const isOptional = (check: Check) => ranOn.some((one) => !one.has(jobKey(check)));
  const isRoutine = (check: Check) =>
    merged.length === CI_HISTORY_LENGTH && passedOn.every((one) => one.has(jobKey(check)));
  const testsTarget = (check: Check) => targetJobs.has(jobKey(check));

  const expected = new Map<string, Expected>();
  const expect = (check: Check, minutes: number, owed?: string) =>
    expected.set(jobKey(check), { name: check.name, minutes, ...(owed && { owed }) });
  // One that was skipped has had its say, so there is nothing to wait for.
  const owe = (check: Check, why: string) =>
    expect(check, keys.has(checkKey(check)) ? 0 : MINUTES.usual, why);

  const usual = merged.length > 0 ? merged.flat() : (target[0] ?? []);
  for (const check of usual)
    if (!jobs.has(jobKey(check))) expect(check, isOptional(check) ? MINUTES.optional : MINUTES.usual);
  const earlier = ci(evidence.earlierHeads.flat());
  for (const check of earlier) if (!keys.has(checkKey(check))) expect(check, MINUTES.usual);

  // With nothing of its own and none of the target's tests, it met a `[skip ci]` or an outage, and no filter.
  const hasOtherTests = ran.some((check) => testsTarget(check) || !isRoutine(check));
  for (const check of hasOtherTests || evidence.isOnlyProse ? [] : usual.filter(isRoutine))
    if (!ranJobs.has(jobKey(check)))
      owe(check, `passed on each of the last ${CI_HISTORY_LENGTH} pull requests`);

  // An update changes no path of the pull request. A job that never runs on the target may run only on opening.
  const before = ci(evidence.passedBeforeUpdate);
  const tests = before.some(testsTarget)
    ? before.filter(testsTarget)
    : before.filter((one) => !isOptional(one));
  for (const check of tests)
    if (!ranKeys.has(checkKey(check))) owe(check, "passed before the branch was updated");

  for (const check of lastResults(earlier).filter(hasFailed))
    if (!ranKeys.has(checkKey(check))) owe(check, "failed on an earlier commit");
  return [...expected.values()];
}

function awaited({ name, minutes, owed }: Expected, facts: GateFacts): Condition | undefined {
  const until = minutes > 0 ? silentAt(facts, minutes) : undefined;
  if (owed) {
    const why = `The check ${name} ${owed}, and has not run on this commit. It has to pass, ${OR_APPROVE}.`;
    if (isWaived(facts)) return undefined;
    return until ? wait(name, why, { needs: "ci", until }) : block(name, why, { needs: "maintainer" });
  }
  const why = `The check ${name} usually runs, and has not reported. It may not apply here, so Reeve waits until CI has been silent for ${minutes} minutes. \`merge.ignoreChecks\` can list it.`;
  return until === undefined ? undefined : wait(name, why, { needs: "ci", until });
}

/** With no pass at all, `checks` has said so. */
function onlyPaperwork(facts: GateFacts, { isOnlyProse }: Evidence, reported: Check[]): Condition[] {
  const passed = reported.filter(hasPassed);
  const isPaperwork = ({ name, job }: Check) => PAPERWORK.test(`${job?.workflow?.name ?? ""} ${name}`);
  const [first] = passed;
  if (!first || !passed.every(isPaperwork) || isOnlyProse || facts.policy.merge.noCi || isWaived(facts))
    return [];
  const why = `Only checks such as ${first.name} have passed, and they run no code. One that does has to pass, ${OR_APPROVE}. If there is none, set \`merge.noCi: true\`.`;
  const until = silentAt(facts, MINUTES.usual);
  return [wait("ci", why, until ? { needs: "ci", until } : { needs: "maintainer" })];
}

/** Against another target the same commit makes another tree, and may call for other workflows. */
function beforeRetarget(
  { updating }: GateFacts,
  { retargetedAt, holdsTip }: Evidence,
  reported: Check[],
): Condition[] {
  if (retargetedAt === undefined) return [];
  const retargeted = timeOf(retargetedAt);
  // Times are in whole seconds. A check may start in that of the retarget, but hardly finish in it.
  const isStale = ({ startedAt, updatedAt }: Check) =>
    timeOf(updatedAt) <= retargeted || timeOf(startedAt ?? updatedAt) < retargeted;
  return reported
    .filter((check) => check.state === "passed" && isStale(check))
    .map(({ name }) => {
      const stale = `The check ${name} ran before the target branch was changed.`;
      return holdsTip
        ? wait(name, `${stale} Its author can push to start it anew, ${OR_APPROVE}.`)
        : wait(name, `${stale} ${updating}`, { needs: "update" });
    });
}
