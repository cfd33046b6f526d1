import { z } from "zod";
import type { Check, PullSnapshot, RequiredCheck } from "../../domain/pull.ts";
import { branchPath, type Client } from "./client.ts";
import { giteaGlob } from "./glob.ts";
import { Objects } from "./objects.ts";
import type { PullState } from "./pull-state.ts";
import type { ReviewReply } from "./reviews.ts";
import { listOf } from "./schemas.ts";

const Branch = z.object({
  protected: z.boolean(),
  enable_status_check: z.boolean(),
  status_check_contexts: listOf(z.string()),
  user_can_merge: z.boolean(),
  /** Empty unless an admin asks. */
  effective_branch_protection_name: z.string(),
});

const Rule = z.object({
  rule_name: z.string(),
  required_approvals: z.int(),
  ignore_stale_approvals: z.boolean(),
  block_on_rejected_reviews: z.boolean(),
  block_on_official_review_requests: z.boolean(),
  block_on_outdated_branch: z.boolean(),
  protected_file_patterns: z.string(),
});
type Rule = z.infer<typeof Rule>;

type Facts = PullState & { reviews: ReviewReply[]; checks: Check[] | undefined };
type Standing = PullSnapshot["protection"];

/** Gitea does not say whether a pull request meets its branch's rule, so the rule is applied here. */
export async function readProtection(
  client: Client,
  facts: Facts,
): Promise<{ requiredChecks: RequiredCheck[]; standing: Standing }> {
  const branch = await client.get(branchPath(facts.pull.base), Branch);
  if (!branch.protected) return { requiredChecks: [], standing: "satisfied" };
  const contexts = requiredContexts(branch);
  const requiredChecks = contexts.flatMap((context) => toRequiredChecks(context, facts.checks ?? []));
  const name = branch.effective_branch_protection_name;
  const rules = name ? await client.get("branch_protections", listOf(Rule)) : [];
  const rule = rules.find(({ rule_name }) => rule_name === name);
  const { checks } = facts;
  if (!rule || !checks) return { requiredChecks, standing: "unknown" };
  const allowed =
    branch.user_can_merge &&
    contexts.every((context) => hasPassed(context, checks)) &&
    reviewsAllow(rule, facts.reviews) &&
    !(await touchesProtectedFiles(client, rule, facts));
  if (!allowed) return { requiredChecks, standing: "blocked" };
  const behind = rule.block_on_outdated_branch && facts.mergeBase !== facts.pull.baseCommit;
  return { requiredChecks, standing: behind ? "behind" : "satisfied" };
}

/** With checks required and none named, Gitea wants at least one, and all of them passed. */
function requiredContexts(branch: z.infer<typeof Branch>): string[] {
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

function reviewsAllow(rule: Rule, reviews: ReviewReply[]): boolean {
  const official = (state: string) =>
    reviews.filter((review) => review.official && !review.dismissed && review.state === state);
  const approvals = official("APPROVED").filter((review) => !(rule.ignore_stale_approvals && review.stale));
  return (
    approvals.length >= rule.required_approvals &&
    !(rule.block_on_rejected_reviews && official("REQUEST_CHANGES").length > 0) &&
    !(rule.block_on_official_review_requests && official("REQUEST_REVIEW").length > 0)
  );
}

async function touchesProtectedFiles(client: Client, rule: Rule, state: PullState): Promise<boolean> {
  const globs = rule.protected_file_patterns.split(";").map((glob) => glob.trim().toLowerCase());
  const matchers = globs.filter(Boolean).map((glob) => giteaGlob(glob, "./"));
  if (matchers.length === 0) return false;
  const changed = await new Objects(client).differences(state.mergeBase, state.pull.head);
  return [...changed.keys()].some((path) => matchers.some((matches) => matches(path.toLowerCase())));
}
