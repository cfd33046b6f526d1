// What CI has made of a train.
import { type Identity, isVerdictName } from "../../domain/own.ts";
import type { Check, PullSnapshot } from "../../domain/pull.ts";
import { withoutEvent } from "../../domain/required-checks.ts";
import type { Policy } from "../../policy/schema.ts";
import { countedChecks, hasFailed, hasPassed, jobKey, ranFor } from "../gate/ci.ts";
import { isPaperwork } from "../gate/missing-checks.ts";
import type { Train } from "./record.ts";

type Rules = { policy: Policy; identity: Identity };

/** Checks of titles and signatures are about a pull request, and each member has passed its own. */
function testsAmong(checks: Check[], requiredChecks: Train["required"], rules: Rules): Check[] {
  return countedChecks(checks, { ...rules, snapshot: { requiredChecks } }).filter(
    (check) =>
      ranFor(["push", "pull_request", "create"], check) &&
      !isVerdictName(check.name) &&
      // A workflow that is named for its changelog or its release may build the code too, so only the job's name excuses it.
      !isPaperwork(hasPassed(check) ? check : { name: check.name }),
  );
}

/** Whatever has tested one of the members has to test them together. */
export function expectationsOf(
  members: PullSnapshot[],
  rules: Rules,
): Pick<Train, "expected" | "skipped" | "required"> {
  const required = (members[0]?.requiredChecks ?? []).map(({ name, pattern }) => ({
    name,
    ...(pattern && { pattern }),
  }));
  const tests = members.flatMap(({ checks = [] }) => testsAmong(checks, required, rules));
  const names = new Map(tests.filter(hasPassed).map((check) => [jobKey(check), withoutEvent(check)]));
  const skipped = [...new Set(tests.map(jobKey))].filter((key) => !names.has(key));
  return { required, skipped, expected: [...names].map(([key, name]) => ({ key, name })) };
}

export const isCalled = (name: string) => (check: Check) =>
  [check.name.toLowerCase(), withoutEvent(check)].includes(name.toLowerCase());

export type Result =
  | { state: "green" }
  | { state: "red"; failed: Check[] }
  /** `awaited` is empty where nothing in particular is expected, and nothing has run. */
  | { state: "open"; awaited: string[] };

export function resultOf(train: Train, checks: Check[], rules: Rules): Result {
  const named = rules.policy.merge.train?.checks ?? [];
  const tests = [
    ...testsAmong(checks, train.required, rules),
    ...checks.filter((check) => !isVerdictName(check.name) && named.some((name) => isCalled(name)(check))),
  ];
  const failed = tests.filter(hasFailed);
  if (failed.length > 0) return { state: "red", failed };
  const passed = tests.filter(hasPassed);
  const jobs = new Set(passed.map(jobKey));
  const missing =
    named.length > 0
      ? named.filter((name) => !passed.some(isCalled(name)))
      : train.expected.filter(({ key }) => !jobs.has(key)).map(({ name }) => name);
  const unfinished = tests.filter(({ state }) => state !== "passed").map(withoutEvent);
  const awaited = [...new Set([...missing, ...unfinished])];
  return awaited.length === 0 && passed.length > 0 ? { state: "green" } : { state: "open", awaited };
}
