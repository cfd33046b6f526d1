import { z } from "zod";
import { ExemptingGlobs, ProtectingGlobs } from "./glob-lists.ts";

/** The rules in src/review/rules, by their keys in the policy. */
const RULE_SUMMARIES = {
  secret: "Blocks a credential in an added line.",
  "install-script": "Blocks a new or changed script that runs when a package is installed.",
  "dependency-source": "Blocks a dependency taken from git or a URL instead of a registry.",
  "lockfile-host": "Blocks a lockfile entry that moves to another host than it or its neighbours had.",
  "compiled-program": "Blocks an added executable, library or bytecode file.",
  "encoded-blob": "Blocks a long encoded blob in an added line.",
  "workflow-injection": "Blocks untrusted text expanded inside a workflow's script.",
  "workflow-checkout": "Blocks a pull request's head being checked out by a privileged workflow.",
  "workflow-permissions": "Blocks wider token permissions in a workflow.",
  "invisible-text": "Blocks bidirectional controls and invisible characters that hide text.",
  "reviewer-injection": "Blocks text that gives orders to an AI reviewer.",
  "steward-files": "Asks for a person when Reeve's policy, the scope or an agent's instructions change.",
  "missing-tests": "Advises when source changes and no test does.",
  "weakened-tests": "Advises when tests are removed or skipped.",
  "empty-template": "Advises when the pull request template is left unfilled.",
};
export type RuleId = keyof typeof RULE_SUMMARIES;

const RuleScope = z.strictObject({
  enabled: z.boolean().default(true).describe("Whether the rule runs."),
  paths: ProtectingGlobs.default(["**"]).describe("Globs of the files that it looks at."),
  ignore: ExemptingGlobs.default([]).describe("Globs of the files that it passes over."),
});
export type RuleScope = z.infer<typeof RuleScope>;

export const DEFAULT_SCOPE = RuleScope.parse({});

const RuleSetting = z
  .union([z.boolean(), RuleScope], { error: "must be true, false, or a map of enabled, paths and ignore" })
  .transform((setting) => (typeof setting === "boolean" ? RuleScope.parse({ enabled: setting }) : setting))
  .prefault(true);

export const RuleSettings = z.strictObject(
  Object.fromEntries(
    Object.entries(RULE_SUMMARIES).map(([id, summary]) => [id, RuleSetting.describe(summary)]),
  ),
);
