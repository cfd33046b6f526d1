import { z } from "zod";
import { ProtectingGlobs } from "./glob-lists.ts";

export const Fix = z.strictObject({
  label: z.string().min(1).max(50).default("reeve:fix").describe("A maintainer adds it to ask for a fix."),
  base: z
    .string()
    .min(1)
    .optional()
    .describe("The branch that a fix starts from and targets. Default: the default branch."),
  needsApproval: z
    .boolean()
    .default(true)
    .describe("Reeve's own pull request merges only once a person with write access approves its head."),
  maxRevisions: z
    .int()
    .min(0)
    .max(20)
    .default(3)
    .describe(
      "How often Reeve revises its pull request. Each objection gets one revision, and a stranger's gets none.",
    ),
  maxLines: z.int().min(1).default(400).describe("Lines that a fix may add and remove, in all."),
  maxFiles: z.int().min(1).default(20).describe("Files that a fix may change."),
  dollars: z.number().min(0).default(10).describe("Dollars for one fix, with its revisions."),
  protectedPaths: ProtectingGlobs.default([]).describe(
    "Globs that a fix may not change, beside workflows and the files that steer Reeve.",
  ),
});
