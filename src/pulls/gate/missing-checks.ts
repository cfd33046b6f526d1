import { isVerdictName } from "../../domain/own.ts";
import { type Check, CI_HISTORY_LENGTH } from "../../domain/pull.ts";
import {
  checkKey,
  countedChecks,
  hasFailed,
  hasPassed,
  headChecks,
  jobKey,
  lastResults,
  ranFor,
} from "./ci.ts";
import type { Evidence, GateFacts } from "./facts.ts";
import { lastReportOf, MINUTES } from "./silence.ts";

/** The other events are about the pull request, such as its labels or reviews. */
const TESTS_A_HEAD = ["push", "pull_request"];

const PAPERWORK =
  /\b(cla|easycla|cla-?assistant|dco|label(s|l?er)?|triage|wip|title|semantic|commitlint|changelog|auto-?assign|greetings?|coderabbit)\b/i;

/** By its name, it looks at signatures, labels or the title, and runs none of the code. */
export function isPaperwork({ name, job }: Check): boolean {
  const names = `${job?.workflow?.name ?? ""} ${name}`;
  return PAPERWORK.test(names) && !/\btests?\b/i.test(names);
}

/** A check that has not run on the head, and for how many minutes of silence it may still come. */
export type Missing = {
  name: string;
  minutes: number;
  /** Why silence is no answer. */
  owed?: "failed" | "routine" | "updated";
};

const jobsOf = (checks: Check[]) => new Set(checks.map(jobKey));
const serviceOf = ({ appId, creator }: Check) => appId ?? creator?.id;
const isForPush = ({ name, job }: Check) =>
  job?.workflow?.event.toLowerCase() === "push" || /\bpush\b/i.test(name);

/** A job's run for a pull request tests all that its run for a push would. Not so the other way round. */
function among(checks: Check[]): (check: Check) => boolean {
  const [keys, jobs] = [new Set(checks.map(checkKey)), jobsOf(checks)];
  return (check) => keys.has(checkKey(check)) || (isForPush(check) && jobs.has(jobKey(check)));
}

/** Of two entries for one job, the later one below stands. */
export function missingChecks(facts: GateFacts, evidence: Evidence): Missing[] {
  const ci = (checks: Check[]) =>
    countedChecks(checks, facts).filter(
      (check) => ranFor(TESTS_A_HEAD, check) && !check.job?.isWholeRun && !isVerdictName(check.name),
    );
  const merged = evidence.merged.map(ci).filter(({ length }) => length > 0);
  const target = evidence.target.map(ci).find(({ length }) => length > 0) ?? [];
  const earlier = ci(evidence.earlierHeads.flat());
  const reported = headChecks(facts);
  const ran = reported.filter((check) => check.state !== "passed" || hasPassed(check));
  const [hasReported, hasRun] = [among(reported), among(ran)];
  const [reportedJobs, ranJobs, targetJobs, earlierJobs] = [
    jobsOf(reported),
    jobsOf(ran),
    jobsOf(target),
    jobsOf(earlier),
  ];

  const missing = new Map<string, Missing>();
  const expect = (check: Check, minutes: number) => missing.set(jobKey(check), { name: check.name, minutes });
  // One that was skipped has had its say, so there is nothing to wait for.
  const owe = (check: Check, owed: Missing["owed"]) =>
    missing.set(jobKey(check), { name: check.name, minutes: hasReported(check) ? 0 : MINUTES.usual, owed });

  // Paperwork that was done for an earlier head is often not done again.
  const usual = (merged.length > 0 ? merged.flat() : target).filter(
    (check) => !(isPaperwork(check) && earlierJobs.has(jobKey(check))),
  );
  const ranOn = merged.map(jobsOf);
  const wasSilent =
    evidence.isOwnUpdate && facts.seenSince.getTime() - lastReportOf(earlier) >= MINUTES.optional * 60_000;
  for (const check of usual.filter((one) => !reportedJobs.has(jobKey(one)))) {
    if (ranOn.every((jobs) => jobs.has(jobKey(check)))) expect(check, MINUTES.usual);
    else if (!wasSilent) expect(check, MINUTES.optional);
  }
  for (const check of earlier) if (!hasReported(check) && !isPaperwork(check)) expect(check, MINUTES.usual);

  // A filter by path leaves a service's other tests to run. A `[skip ci]` or an outage leaves none.
  const services = new Set(ci(ran).flatMap((check) => (isPaperwork(check) ? [] : [serviceOf(check)])));
  const passedOn = merged.map((checks) => jobsOf(checks.filter(hasPassed)));
  for (const check of merged.length < CI_HISTORY_LENGTH || evidence.isOnlyProse ? [] : usual) {
    const isRoutine = passedOn.every((jobs) => jobs.has(jobKey(check)));
    if (isRoutine && !ranJobs.has(jobKey(check)) && !services.has(serviceOf(check))) owe(check, "routine");
  }

  // An update changes no path of the pull request, but the target may bring a job under a new name.
  const hasNewJob = ran.some((check) => targetJobs.has(jobKey(check)) && !earlierJobs.has(jobKey(check)));
  for (const check of ci(evidence.passedBeforeUpdate)) {
    const mayBeRenamed = hasNewJob && !targetJobs.has(jobKey(check));
    if (!hasRun(check) && !isPaperwork(check) && !mayBeRenamed) owe(check, "updated");
  }

  for (const check of lastResults(earlier)) {
    if (hasFailed(check) && !hasRun(check)) owe(check, "failed");
  }
  return [...missing.values()];
}
