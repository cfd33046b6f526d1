import { z } from "zod";
import type { Check, PullSnapshot, RequiredCheck } from "../../../domain/pull.ts";
import { branchPath, type Client } from "./client.ts";
import { giteaGlob } from "./glob.ts";
import { Objects } from "./objects.ts";
import type { PullState } from "./pull-state.ts";
import type { ReviewReply } from "./reviews.ts";
import { listOf } from "./schemas.ts";

export const Branch = z.object({
  protected: z.boolean(),
  enable_status_check: z.boolean(),
  status_check_contexts: listOf(z.string()),
  required_approvals: z.int(),
  user_can_merge: z.boolean(),
  /** Empty unless an admin asks. */
  effective_branch_protection_name: z.string(),
});

const Rule = z.object({
  rule_name: z.string(),
  required_approvals: z.int(),
  dismiss_stale_approvals: z.boolean(),
  ignore_stale_approvals: z.boolean(),
  block_on_rejected_reviews: z.boolean(),
  block_on_official_review_requests: z.boolean(),
  block_on_outdated_branch: z.boolean(),
  protected_file_patterns: z.string(),
});
type Rule = z.infer<typeof Rule>;

type Facts = PullState & { reviews: ReviewReply[]; checks: Check[] | undefined };
type Decision = PullSnapshot["reviewDecision"];
type Protection = Pick<
  PullSnapshot,
  "requiredChecks" | "protection" | "reviewDecision" | "dismissesApprovals" | "mustBeUpToDate"
>;

/** Undefined unless an admin asks. */
export async function ruleOf(client: Client, branch: z.infer<typeof Branch>): Promise<Rule | undefined> {
  const name = branch.effective_branch_protection_name;
  const rules = name ? await client.get("branch_protections", listOf(Rule)) : [];
  return rules.find(({ rule_name }) => rule_name === name);
}

/** Gitea does not say whether a pull request meets its branch's rule, so the rule is applied here. */
export async function readProtection(client: Client, facts: Facts): Promise<Protection> {
  const branch = await client.get(branchPath(facts.pull.base), Branch);
  if (!branch.protected)
    return { requiredChecks: [], protection: "satisfied", reviewDecision: "not-required" };
  const contexts = requiredContexts(branch);
  const requiredChecks = contexts.flatMap((context) => toRequiredChecks(context, facts.checks ?? []));
  const rule = await ruleOf(client, branch);
  const known = {
    requiredChecks,
    reviewDecision: decisionOf(branch.required_approvals, rule, facts.reviews),
    dismissesApprovals: rule && (rule.dismiss_stale_approvals || rule.ignore_stale_approvals),
    ...(rule?.block_on_outdated_branch && { mustBeUpToDate: true as const }),
  };
  const { checks } = facts;
  if (!rule || !checks) return { ...known, protection: "unknown" };
  const allowed =
    branch.user_can_merge &&
    contexts.every((context) => hasPassed(context, checks)) &&
    reviewsAllow(rule, facts.reviews) &&
    !(await touchesProtectedFiles(client, rule, facts));
  if (!allowed) return { ...known, protection: "blocked" };
  const behind = rule.block_on_outdated_branch && facts.mergeBase !== facts.pull.baseCommit;
  return { ...known, protection: behind ? "behind" : "satisfied" };
}

/** With checks required and none named, Gitea wants at least one, and all of them passed. */
export function requiredContexts(branch: z.infer<typeof Branch>): string[] {
  if (!branch.enable_status_check) return [];
  return branch.status_check_contexts.length > 0 ? branch.status_check_contexts : ["*"];
}

function matching(context: string, checks: Check[]): Check[] {
  const matches = giteaGlob(context);
  return checks.filter((check) => matches(check.name));
}

function hasPassed(context: string, checks: Check[]): boolean {
  const found = matching(context, checks);
  return found.length > 0 && found.every((check) => check.state === "passed");
}

/** A RequiredCheck knows only `*`, so a richer glob stands for the checks that it matches now. */
function toRequiredChecks(context: string, checks: Check[]): RequiredCheck[] {
  if (!/[?[{\\]/.test(context)) return [{ name: context, ...(context.includes("*") && { pattern: true }) }];
  const found = matching(context, checks);
  return found.length > 0 ? found.map(({ name }) => ({ name })) : [{ name: context }];
}

function official(reviews: ReviewReply[], state: string): ReviewReply[] {
  return reviews.filter((review) => review.official && !review.dismissed && review.state === state);
}

/** Any reader sees how many approvals are required, but only an admin sees the rule. */
function decisionOf(required: number, rule: Rule | undefined, reviews: ReviewReply[]): Decision {
  const rejected = official(reviews, "REQUEST_CHANGES").length > 0;
  if (rejected && (required > 0 || rule?.block_on_rejected_reviews)) return "changes-requested";
  if (required === 0) return "not-required";
  const approvals = official(reviews, "APPROVED");
  if (approvals.length < required) return "required";
  if (approvals.filter(({ stale }) => !stale).length >= required) return "approved";
  if (!rule) return "unknown";
  return rule.ignore_stale_approvals ? "required" : "approved";
}

function reviewsAllow(rule: Rule, reviews: ReviewReply[]): boolean {
  const approvals = official(reviews, "APPROVED").filter(
    (review) => !(rule.ignore_stale_approvals && review.stale),
  );
  return (
    approvals.length >= rule.required_approvals &&
    !(rule.block_on_rejected_reviews && official(reviews, "REQUEST_CHANGES").length > 0) &&
    !(rule.block_on_official_review_requests && official(reviews, "REQUEST_REVIEW").length > 0)
  );
}

async function touchesProtectedFiles(client: Client, rule: Rule, state: PullState): Promise<boolean> {
  const globs = rule.protected_file_patterns.split(";").map((glob) => glob.trim().toLowerCase());
  const matchers = globs.filter(Boolean).map((glob) => giteaGlob(glob, "./"));
  if (matchers.length === 0) return false;
  const changed = await new Objects(client).differences(state.mergeBase, state.pull.head);
  return [...changed.keys()].some((path) => matchers.some((matches) => matches(path.toLowerCase())));
}
