// What GitHub's words mean, whether they come from its API or from a file that gh wrote.
import type { Check, PullSnapshot, RequiredCheck } from "../../../domain/pull.ts";

export const botLogin = (name: string) => (name.endsWith("[bot]") ? name : `${name}[bot]`);

/** The pull request that a merge group's branch is named after. */
export function queuedOn(branch: string | null | undefined): number | undefined {
  const number = /\/pr-([1-9]\d{0,8})-[0-9a-f]+$/.exec(branch ?? "")?.[1];
  return number ? Number(number) : undefined;
}

export const PULL_STATES = { OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const;

export const REVIEW_STATES = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
} as const;

const PASSING = ["success", "neutral", "skipped"];
const FAILING = ["failure", "error", "cancelled", "timed_out", "action_required", "stale", "startup_failure"];

export function checkStateOf(word: string): Pick<Check, "state" | "detail"> {
  const detail = word.toLowerCase();
  if (PASSING.includes(detail)) return { state: "passed", detail };
  return { state: FAILING.includes(detail) ? "failed" : "pending", detail };
}

/** A run that was started again may still carry its last conclusion. */
export function runStateOf(status: string, conclusion: string | null | undefined) {
  return checkStateOf(status === "COMPLETED" ? (conclusion ?? status) : status);
}

const CONFLICTS = new Map<string, PullSnapshot["conflicts"]>([
  ["MERGEABLE", "none"],
  ["CONFLICTING", "some"],
]);

export const conflictsOf = (mergeable: string) => CONFLICTS.get(mergeable) ?? "unknown";

const DECISIONS = new Map<string, PullSnapshot["reviewDecision"]>([
  ["APPROVED", "approved"],
  ["CHANGES_REQUESTED", "changes-requested"],
  ["REVIEW_REQUIRED", "required"],
]);

export function reviewDecisionOf(decision: string | null): PullSnapshot["reviewDecision"] {
  return decision === null ? "not-required" : (DECISIONS.get(decision) ?? "unknown");
}

const PROTECTION = new Map<string, PullSnapshot["protection"]>([
  ["CLEAN", "satisfied"],
  ["HAS_HOOKS", "satisfied"],
  ["UNSTABLE", "satisfied"],
  ["BLOCKED", "blocked"],
  ["DRAFT", "blocked"],
  ["BEHIND", "behind"],
]);

export function protectionOf(mergeStateStatus: string, decision: string | null): PullSnapshot["protection"] {
  const lacksApproval = decision !== null && decision !== "APPROVED";
  return lacksApproval ? "blocked" : (PROTECTION.get(mergeStateStatus) ?? "unknown");
}

export function isInsider(authorAssociation: string | undefined): boolean {
  return ["OWNER", "MEMBER", "COLLABORATOR"].includes(authorAssociation ?? "");
}

/** GitHub writes "any App" as null or as -1. */
export const required = (name: string, appId?: number | null): RequiredCheck =>
  appId && appId > 0 ? { name, appId: String(appId) } : { name };
