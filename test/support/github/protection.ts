import { type Commit, mergeBase } from "./git.ts";
import { accessOf, type CheckRun, type Pull, type Repository, type Status, tipOf } from "./state.ts";
import type { World } from "./world.ts";

export const protectionOf = (pull: Pull) => pull.repository.protections.get(pull.base) ?? {};

export function latestStatuses(repository: Repository, commit: string): Status[] {
  const statuses = repository.statuses.filter((status) => status.commit === commit);
  return [...new Map(statuses.map((status) => [status.context.toLowerCase(), status])).values()];
}

export function latestRuns(repository: Repository, commit: string): CheckRun[] {
  const runs = repository.runs.filter((run) => run.commit === commit && !run.isJobless);
  return [
    ...new Map(runs.map((run) => [JSON.stringify([run.name, run.app.id, run.workflow]), run])).values(),
  ];
}

type Result = { name: string; passed: boolean; pending: boolean; appId?: number };

function results({ repository, head }: Pull): Result[] {
  return [
    ...latestStatuses(repository, head.sha).map(({ context, state }) => ({
      name: context,
      passed: state === "success",
      pending: state === "pending",
    })),
    ...latestRuns(repository, head.sha).map(({ name, conclusion, app }) => ({
      name,
      appId: app.id,
      passed: ["success", "neutral", "skipped"].includes(conclusion ?? ""),
      pending: conclusion === null,
    })),
  ];
}

function hasPassed(pull: Pull, name: string, appId?: number): boolean {
  const named = results(pull).filter((result) => result.name === name && (!appId || result.appId === appId));
  return named.length > 0 && named.every(({ passed }) => passed);
}

/** How the branch's required checks stand on the commit of a merge group. */
export function groupState(pull: Pull, group: Commit): "passed" | "failed" | "pending" {
  const { checks = [], ruleset = [] } = protectionOf(pull);
  const required = [...checks.map((context) => ({ context, integrationId: undefined })), ...ruleset];
  const trial = { ...pull, head: group };
  const failed = results(trial).filter(({ passed, pending }) => !passed && !pending);
  if (required.some(({ context }) => failed.some(({ name }) => name === context))) return "failed";
  return required.every((rule) => hasPassed(trial, rule.context, rule.integrationId)) ? "passed" : "pending";
}

/** Null when the branch asks for no review. */
export function reviewDecision(pull: Pull): string | null {
  const { approvals } = protectionOf(pull);
  if (!approvals) return null;
  const counted = pull.reviews.filter(
    ({ author, state }) =>
      accessOf(pull.repository, author) !== "read" && !["COMMENTED", "PENDING"].includes(state),
  );
  const stances = [...new Map(counted.map(({ author, state }) => [author, state])).values()];
  if (stances.includes("CHANGES_REQUESTED")) return "CHANGES_REQUESTED";
  return stances.filter((state) => state === "APPROVED").length >= approvals ? "APPROVED" : "REVIEW_REQUIRED";
}

const hasOpenThread = (pull: Pull) => pull.threads.some(({ resolved }) => !resolved);

/** Why classic protection, which an admin bypasses, refuses a merge. */
export function classicObjection(pull: Pull): string | undefined {
  const missing = protectionOf(pull).checks?.find((name) => !hasPassed(pull, name));
  if (missing) return `Required status check "${missing}" is expected.`;
  if ((reviewDecision(pull) ?? "APPROVED") !== "APPROVED") {
    return "At least 1 approving review is required by reviewers with write access.";
  }
  if (protectionOf(pull).conversations && hasOpenThread(pull)) return "All comments must be resolved.";
  return isBehind(pull) && !protectionOf(pull).queue ? "Head branch is out of date." : undefined;
}

export function rulesetObjection(pull: Pull): string | undefined {
  if (protectionOf(pull).conversations === "ruleset" && hasOpenThread(pull))
    return "Repository rule violations found\n\nA conversation must be resolved before this pull request can be merged.";
  const missing = protectionOf(pull).ruleset?.find(
    (rule) => !hasPassed(pull, rule.context, rule.integrationId),
  );
  return (
    missing && `Repository rule violations found\n\nRequired status check "${missing.context}" is expected.`
  );
}

function isBehind(pull: Pull): boolean {
  const tip = tipOf(pull.repository, pull.base);
  return protectionOf(pull).upToDate === true && mergeBase(tip, pull.head) !== tip;
}

export function mergeable(world: World, pull: Pull): string {
  if (pull.computing || pull.state === "merged") return "UNKNOWN";
  return world.git.merge(tipOf(pull.repository, pull.base), pull.head) ? "MERGEABLE" : "CONFLICTING";
}

export function mergeStateStatus(world: World, pull: Pull): string {
  const conflicts = mergeable(world, pull);
  if (conflicts !== "MERGEABLE") return conflicts === "UNKNOWN" ? "UNKNOWN" : "DIRTY";
  if (isBehind(pull)) return "BEHIND";
  if (classicObjection(pull) || rulesetObjection(pull)) return "BLOCKED";
  return results(pull).every(({ passed }) => passed) ? "CLEAN" : "UNSTABLE";
}
