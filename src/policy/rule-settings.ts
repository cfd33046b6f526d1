import { z } from "zod";
import { ExemptingGlobs, ProtectingGlobs } from "./glob-lists.ts";
import { RULE_SUMMARIES } from "./rule-summaries.ts";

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
  Object.fromEntries(RULE_SUMMARIES.map(([id, summary]) => [id, RuleSetting.describe(summary)])),
);
