import { z } from "zod";
import { TIERS } from "../domain/trust.ts";
import { Budget } from "./budget-settings.ts";
import { Fix } from "./fix-settings.ts";
import { ExactName, ProtectingGlobs } from "./glob-lists.ts";
import { CommentHandling, Issues } from "./issue-settings.ts";
import { Dependencies, Merge } from "./merge-settings.ts";
import { Review } from "./review-settings.ts";
import { RuleSettings } from "./rule-settings.ts";
import { TrustSettings } from "./trust-settings.ts";

const ability = (what: string) => z.boolean().optional().describe(what);

const Abilities = z.strictObject({
  comment: ability("Post and update comments on pull requests. On in `assist` and `autonomous`."),
  reply: ability("Reply on issues. On in `assist` and `autonomous`."),
  check: ability("Publish `Agent Review Verdict`. On in `assist` and `autonomous`."),
  label: ability("Add and remove labels. On in `assist` and `autonomous`."),
  tierLabel: ability("Label a pull request with its author's trust tier. On in `autonomous`."),
  fix: ability(
    "Push a fix and open its pull request, when a maintainer asks. On in `assist` and `autonomous`.",
  ),
  apply: ability("Commit suggestions to a pull request, on `/reeve apply`. On in `assist` and `autonomous`."),
  revert: ability(
    "Re-run a check that a merge broke, and open a revert. On in `autonomous`. In `assist` a revert takes `/reeve revert`, unless this is `true`.",
  ),
  approve: ability("Also submit an approving review, for branches that require one. Off in every mode."),
  merge: ability("Merge when the gate is true. On in `autonomous`."),
  close: ability("Close what the verdict or triage says to close. On in `autonomous`."),
});

const Login = ExactName.refine((login) => !login.includes("*"), {
  error: "cannot hold `*`; to review everyone's pull requests, set `admission.everyone: true`",
});

const Admission = z.strictObject({
  allow: z
    .array(Login)
    .default([])
    .describe("Logins without write access whose pull requests go to the model. Write a bot as `name[bot]`."),
  fromTier: z
    .enum(TIERS)
    .optional()
    .describe("Admit everyone in this tier or a higher one. Newcomers are `neutral`."),
  everyone: z
    .boolean()
    .default(false)
    .describe("Send everyone's pull requests to the model. Strangers can then spend your tokens."),
});

const Labels = z.strictObject({
  category: z.boolean().default(true).describe("Label with `category:bugfix`, `category:feature` and so on."),
  size: z
    .boolean()
    .default(true)
    .describe(
      "Label with `size:XS` to `size:XL`. The steps are at 10, 50, 250 and 1,000 changed lines. A label that a person takes off stays off.",
    ),
  paths: z
    .record(z.string().min(1).max(50), ProtectingGlobs)
    .default({
      tests: ["**/*.{test,spec}.*", "**/*_test.*", "**/{test,tests,__tests__}/**"],
      ci: [
        ".github/workflows/**",
        ".gitea/workflows/**",
        ".forgejo/workflows/**",
        ".github/actions/**",
        ".gitlab-ci.yml",
      ],
      docs: ["**/*.{md,mdx,rst}", "docs/**"],
      build: ["package.json", "tsconfig*.json", "Makefile", "scripts/**"],
      deploy: ["deploy/**", "**/Dockerfile*"],
      ui: ["**/*.{css,scss,less}"],
    })
    .describe("Label names, each with the globs that earn it. Setting this replaces the default map."),
});

const Readiness = z.strictObject({
  bots: z
    .array(ExactName)
    .default([])
    .describe(
      "Logins that are bots, whatever they look like. Their comments count in the gate too. Reports already take for bots the accounts that the forge flags, logins that end in `-bot` or `[bot]`, `github-actions`, `dependabot`, `renovate`, `codecov` and `sonarcloud`.",
    ),
  humans: z.array(ExactName).default([]).describe("Logins that are people, whatever they look like."),
  perBot: z
    .boolean()
    .default(false)
    .describe(
      "In `reeve status`, count each bot's newest comment and not only the newest of all. The gate always does.",
    ),
});

export const Policy = z.strictObject({
  mode: z
    .enum(["shadow", "assist", "autonomous"])
    .default("assist")
    .describe(
      "`shadow` only records, `assist` comments and recommends, `autonomous` also merges and closes.",
    ),
  abilities: Abilities.prefault({}).describe("Switches that override the mode, one ability each."),
  admission: Admission.prefault({}).describe("Whose pull requests the model reads without being asked."),
  review: Review.prefault({}).describe("What the model reads, and who reviews."),
  rules: RuleSettings.prefault({}).describe(
    "The built-in rules. Each takes `false`, or a map of `enabled`, `paths` and `ignore`.",
  ),
  labels: Labels.prefault({}).describe("How pull requests are labelled."),
  readiness: Readiness.prefault({}).describe("How comments on a pull request are weighed."),
  merge: Merge.prefault({}).describe("What the gate asks for."),
  dependencies: Dependencies.prefault({}).describe("The lane for dependency bots."),
  trust: TrustSettings.prefault({}).describe("How contributors earn trust."),
  issues: Issues.prefault({}).describe("Which issues Reeve looks after, and how it labels them."),
  commentHandling: CommentHandling.prefault({}).describe("When a conversation on an issue ends."),
  fix: Fix.prefault({}).describe("How Reeve fixes an issue or a pull request, when a maintainer asks it to."),
  budget: Budget.prefault({}).describe(
    "Caps on model use in this repository. They are checked before each call.",
  ),
});

export type Policy = z.infer<typeof Policy>;

export const DEFAULT_POLICY: Policy = Policy.parse({});

export const POLICY_PATHS = [
  ".github/reeve.yml",
  ".github/reeve.yaml",
  ".gitea/reeve.yml",
  ".gitea/reeve.yaml",
  ".forgejo/reeve.yml",
  ".forgejo/reeve.yaml",
  ".gitlab/reeve.yml",
  ".gitlab/reeve.yaml",
];
