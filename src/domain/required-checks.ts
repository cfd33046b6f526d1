import type { Check, RequiredCheck } from "./pull.ts";

/** Whether this is the check that is required, whatever its state. */
export function satisfies(check: Check, required: RequiredCheck): boolean {
  // A commit status names no App, so the forge alone can judge where it came from.
  if (required.appId !== undefined && check.kind === "run" && check.appId !== required.appId) return false;
  const [name, wanted] = [check.name.toLowerCase(), required.name.toLowerCase()];
  return name === wanted || (required.pattern === true && matchesWildcards(name, wanted));
}

/** Gitea Actions, Woodpecker, Drone, Travis and Jenkins put the event in a check's name. */
const EVENT_IN_NAME = / \((push|pull_request)\)$|(?<=\/)(push|pr|pr-merge|pr-head|branch)(?=\/|$)/;

export const withoutEvent = ({ name }: Check) => name.toLowerCase().replace(EVENT_IN_NAME, "");

/** Whether it says that a pull request started it. Such a run often tests the merge with that one's target. */
export function isForPullRequest({ name, job }: Check): boolean {
  const event = job?.workflow?.event ?? EVENT_IN_NAME.exec(name.toLowerCase())?.[0] ?? "";
  return /\b(pull_request|pr)\b/i.test(event);
}

/** Whether `merge.ignoreChecks` names it. One that is required is never ignored. */
export function isIgnored(check: Check, patterns: readonly string[], required: RequiredCheck[]): boolean {
  const names = [check.name.toLowerCase(), withoutEvent(check)];
  const matches = (pattern: string) => names.some((name) => matchesWildcards(name, pattern.toLowerCase()));
  return (
    patterns.some((pattern) => !pattern.startsWith("!") && matches(pattern)) &&
    !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1))) &&
    !required.some((one) => satisfies(check, one))
  );
}

export function matchesWildcards(name: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return name === pattern;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.slice(from).endsWith(last);
}
