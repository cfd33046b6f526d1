import { isVerdictName } from "../../domain/own.ts";
import { type Check, CI_HISTORY_LENGTH } from "../../domain/pull.ts";
import type { Evidence } from "../facts.ts";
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
import type { GateFacts } from "./facts.ts";
import { lastReportOf, MINUTES } from "./silence.ts";

/** The other events are about the pull request, such as its labels or reviews. */
const TESTS_A_HEAD = ["push", "pull_request"];

const PAPERWORK =
  /\b(cla|easycla|cla-?assistant|dco|label(s|l?er)?|triage|wip|title|semantic|commitlint|changelog|auto-?assign|greetings?|coderabbit)\b/i;

/** By its name, it looks at signatures, labels or the title, and runs none of the code. */
export function isPaperwork({ name, job }: Pick<Check, "name" | "job">): boolean {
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

/** The checks that test a head, wherever they ran, and the jobs that they belong to. */
function historyOf(facts: GateFacts, evidence: Evidence) {
  const ci = (checks: Check[]) =>
    countedChecks(checks, facts).filter(
      (check) => ranFor(TESTS_A_HEAD, check) && !check.job?.isWholeRun && !isVerdictName(check.name),
    );
  const merged = evidence.merged.map(ci).filter(({ length }) => length > 0);
  const target = evidence.target.map(ci).find(({ length }) => length > 0) ?? [];
  const earlier = ci(evidence.earlierHeads.flat());
  const earlierJobs = jobsOf(earlier);
  const reported = headChecks(facts);
  const ran = reported.filter((check) => check.state !== "passed" || hasPassed(check));
  // Paperwork that was done for an earlier head is often not done again.
  const usual = (merged.length > 0 ? merged.flat() : target).filter(
    (check) => !(isPaperwork(check) && earlierJobs.has(jobKey(check))),
  );
  return { ci, merged, target, earlier, earlierJobs, usual, reported, ran, hasRun: among(ran) };
}
type History = ReturnType<typeof historyOf>;

export function missingChecks(facts: GateFacts, evidence: Evidence): Missing[] {
  const history = historyOf(facts, evidence);
  const { earlier, reported, hasRun } = history;
  const hasReported = among(reported);
  // One that was skipped has had its say, so there is nothing to wait for.
  const owed = (checks: Check[], why: Missing["owed"]) =>
    checks.map((check) => ({ check, minutes: hasReported(check) ? 0 : MINUTES.usual, owed: why }));
  const notRepeated = earlier.filter((check) => !hasReported(check) && !isPaperwork(check));
  const notMended = lastResults(earlier).filter((check) => hasFailed(check) && !hasRun(check));
  // Of two entries for one job, the later stands.
  const entries = [
    ...usualElsewhere(history, evidence, facts.seenSince),
    ...notRepeated.map((check) => ({ check, minutes: MINUTES.usual })),
    ...owed(routine(history, evidence), "routine"),
    ...owed(lostByUpdate(history, evidence), "updated"),
    ...owed(notMended, "failed"),
  ];
  const byJob = new Map(entries.map(({ check, ...rest }) => [jobKey(check), { name: check.name, ...rest }]));
  return [...byJob.values()];
}

/** Those that other pull requests had. One that some went without gets less time. */
function usualElsewhere({ merged, earlier, usual, reported }: History, evidence: Evidence, seenSince: Date) {
  const [reportedJobs, ranOn] = [jobsOf(reported), merged.map(jobsOf)];
  const wasSilent =
    evidence.isOwnUpdate && seenSince.getTime() - lastReportOf(earlier) >= MINUTES.optional * 60_000;
  return usual.flatMap((check) => {
    if (reportedJobs.has(jobKey(check))) return [];
    if (ranOn.every((jobs) => jobs.has(jobKey(check)))) return { check, minutes: MINUTES.usual };
    return wasSilent ? [] : { check, minutes: MINUTES.optional };
  });
}

/** A filter by path leaves a service's other tests to run. A `[skip ci]` or an outage leaves none. */
function routine({ ci, merged, usual, ran }: History, { isOnlyProse }: Evidence): Check[] {
  if (merged.length < CI_HISTORY_LENGTH || isOnlyProse) return [];
  const services = new Set(ci(ran).flatMap((check) => (isPaperwork(check) ? [] : [serviceOf(check)])));
  const [ranJobs, passedOn] = [jobsOf(ran), merged.map((checks) => jobsOf(checks.filter(hasPassed)))];
  return usual
    .filter((check) => passedOn.every((jobs) => jobs.has(jobKey(check))))
    .filter((check) => !ranJobs.has(jobKey(check)) && !services.has(serviceOf(check)));
}

/** An update changes no path of the pull request, but the target may bring a job under a new name. */
function lostByUpdate({ ci, target, earlierJobs, ran, hasRun }: History, evidence: Evidence): Check[] {
  const targetJobs = jobsOf(target);
  const hasNewJob = ran.some((check) => targetJobs.has(jobKey(check)) && !earlierJobs.has(jobKey(check)));
  return ci(evidence.passedBeforeUpdate).filter((check) => {
    const mayBeRenamed = hasNewJob && !targetJobs.has(jobKey(check));
    return !hasRun(check) && !isPaperwork(check) && !mayBeRenamed;
  });
}
