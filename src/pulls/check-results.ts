// A forced push takes earlier commits, and their checks, out of what the forge shows of a pull request.
import { isDeepStrictEqual } from "node:util";
import { isVerdictName } from "../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../domain/own-job.ts";
import type { Check } from "../domain/pull.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { checkKey, lastResults } from "./gate/ci.ts";
import type { PullRecord } from "./record.ts";

const KEPT = { passes: 300, failures: 1_000 };

type Result = Check & { head: string | undefined };

/** Stands for the failures that did not fit. It stays, so only a maintainer can let the merge go on. */
const OVERFLOW = { name: `more failed checks than the ${KEPT.failures} that Reeve keeps`, hasPassed: false };

/** The last result that Reeve has seen of each check, with the head that it was on where that is known. */
export function rememberedResults({ checkResults = [] }: PullRecord): Result[] {
  return checkResults.map(({ name, hasPassed, at, head, workflow }) => ({
    name,
    kind: "run",
    ...(hasPassed ? { state: "passed", detail: "success" } : { state: "failed", detail: "failure" }),
    summary: "",
    head,
    ...(at && { updatedAt: at }),
    ...(workflow && {
      job: { runId: undefined, workflow: { path: undefined, name: undefined, ...workflow } },
    }),
  }));
}

export function resultsToNote({ record, pull, snapshot, evidence }: PullFacts): Effect | undefined {
  const earlier = evidence && "earlierHeads" in evidence ? evidence.earlierHeads.flat() : [];
  const results = lastResults<Result>([
    ...earlier.map((check) => ({ ...check, head: undefined })),
    ...rememberedResults(record),
    ...(snapshot.checks ?? []).map((check) => ({ ...check, head: pull.head })),
  ]).filter(isOwedAgain);
  // In an order of their own, or each note would keep other ones than the last.
  const sorted = results.sort((one, other) => (checkKey(one) < checkKey(other) ? -1 : 1)).map(stored);
  const failures = sorted.filter(({ name, hasPassed }) => !hasPassed && name !== OVERFLOW.name);
  const overflows =
    failures.length > KEPT.failures || record.checkResults?.some(({ name }) => name === OVERFLOW.name);
  const kept = [
    ...failures.slice(0, KEPT.failures),
    ...(overflows ? [OVERFLOW] : []),
    ...sorted.filter(({ hasPassed }) => hasPassed).slice(0, KEPT.passes),
  ];
  // As the store will give it back: without the fields that are undefined.
  const checkResults: PullRecord["checkResults"] = JSON.parse(JSON.stringify(kept));
  return isDeepStrictEqual(new Set(checkResults), new Set(record.checkResults))
    ? undefined
    : { kind: "note", fields: { checkResults }, reason: "A check that has failed is owed a pass." };
}

/** A workflow run that starts next time shows as its jobs, and never again under its own name. */
const isOwedAgain = (check: Check) =>
  !check.job?.isWholeRun && !isVerdictName(check.name) && !isOwnJob(check, STANDARD_JOB);

function stored({ name, state, updatedAt, head, job }: Result) {
  return { name, hasPassed: state === "passed", at: updatedAt, head, workflow: job?.workflow };
}
