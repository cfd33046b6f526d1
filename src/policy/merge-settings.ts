import { z } from "zod";
import { TIERS } from "../domain/trust.ts";
import { FreezeWindows } from "./freeze-settings.ts";
import { BranchGlobs, ExactName, SensitiveGlobs } from "./glob-lists.ts";
import { firstRuleFault } from "./merge-rule-faults.ts";
import { MergeRules } from "./merge-rule-settings.ts";
import { refusing } from "./refusing.ts";

const Train = z.strictObject({
  size: z
    .int()
    .min(1)
    .max(20)
    .default(5)
    .describe(
      "The most pull requests that are tested together. While watching, a train that is not full waits up to five minutes for more. On GitHub it is built on a branch that ends in `-scratch`, whose commits say `[skip ci]`.",
    ),
  retries: z
    .int()
    .min(0)
    .max(5)
    .default(1)
    .describe("How often a pull request that fails alone is tested again before it is blamed."),
  timeoutMinutes: z
    .int()
    .min(1)
    .max(1_440)
    .default(60)
    .describe("How long CI may take over a train. After that, pull requests go one at a time for a day."),
  checks: z
    .array(ExactName)
    .default([])
    .describe(
      "The checks that must pass on a train. If empty, all that passed on one of its pull requests (except those of `pull_request_target`, and those named for titles, labels or signatures).",
    ),
});

const Settings = z.strictObject({
  method: z
    .enum(["squash", "merge", "rebase"])
    .optional()
    .describe("How commits land. Unset, it is `AGENT_REVIEW_MERGE_METHOD`, or else `squash`."),
  branches: BranchGlobs.default(["**"]).describe(
    "Globs of the branches that Reeve may merge into. `main`, `master`, `production` and their like count only when named in full.",
  ),
  noCi: z
    .boolean()
    .default(false)
    .describe("This repository has no CI, so a commit with no checks may merge."),
  requiredChecks: z
    .array(ExactName)
    .default([])
    .describe("Checks that must report and pass, besides those that branch protection requires."),
  ignoreChecks: z
    .array(z.string().min(1))
    .default([])
    .describe(
      "Checks that never hold a merge, and are no evidence for one. `*` matches anything, and `!` makes an exception. A required check is never ignored.",
    ),
  upToDate: z
    .boolean()
    .default(true)
    .describe(
      "CI must have seen the target as it is now. If off, two changes that pass alone can break the target together.",
    ),
  holdLabels: z
    .array(z.string().min(1))
    .default([])
    .describe(
      "Labels that hold a merge, besides the built-in ones such as `do-not-merge`, `wip` and `blocked`. `!` makes an exception.",
    ),
  rules: MergeRules.default([]).describe(
    "[Your own conditions](pull-requests.md#add-your-own-rules-and-freezes). Every rule that applies adds one, and none lifts one.",
  ),
  freeze: FreezeWindows.default([]).describe(
    "Times at which Reeve merges nothing and updates no branch. Reviews go on.",
  ),
  minTier: z
    .enum(TIERS)
    .default("neutral")
    .describe("The lowest tier whose pull requests merge with no person."),
  maxLines: z
    .int()
    .min(0)
    .default(1_000)
    .describe("Changed lines that merge with no person. Lock files do not count."),
  maxFiles: z.int().min(0).default(50).describe("Changed files that merge with no person."),
  sensitivePaths: SensitiveGlobs.default([]).describe(
    "Globs that never merge with no person, whatever the author's tier. They add to the built-in list, and only `!` takes away.",
  ),
  codeOwners: z
    .boolean()
    .default(true)
    .describe("A file with an owner in CODEOWNERS needs that owner's approval."),
  maxPerDay: z.int().min(0).default(50).describe("Merges by Reeve in one UTC day."),
  updateBranch: z
    .boolean()
    .default(true)
    .describe(
      "Update a branch when being behind is all that keeps it from merging. If off, Reeve never updates a branch itself.",
    ),
  train: Train.optional().describe(
    "Test ready pull requests together on a branch of Reeve's, instead of updating one at a time. `{}` switches it on.",
  ),
});

export const Merge = Settings.superRefine(refusing(firstRuleFault));

export const Dependencies = z.strictObject({
  enabled: z
    .boolean()
    .default(false)
    .describe(
      "Approve, with no model, a bot's green patch or minor bump that touches only manifests and lock files. It is judged by their content, and under 1.0 a minor step counts as major.",
    ),
  bots: z
    .array(ExactName)
    .default(["dependabot[bot]", "renovate[bot]"])
    .describe("The exact logins of the bots."),
});
