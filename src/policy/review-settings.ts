import { z } from "zod";
import { ExactName, ExemptingGlobs, ProtectingGlobs, TextsByGlob } from "./glob-lists.ts";

const Specialist = z.strictObject({
  model: z
    .string()
    .min(1)
    .optional()
    .describe("`provider/name`. The operator must have set that provider up."),
  focus: z
    .string()
    .min(1)
    .optional()
    .describe("What it looks for. For a built-in one, this is added to its own brief."),
  paths: ProtectingGlobs.default([]).describe(
    "Globs whose change calls it. With none, it reads every change.",
  ),
  enabled: z.boolean().default(true).describe("Whether it is ever called."),
});

export const Review = z.strictObject({
  ignore: ExemptingGlobs.default([]).describe(
    "Globs of files that the model need not read. The rules still do. Of a lock file the model gets a summary, and media whose bytes match their type are left out.",
  ),
  scopeFile: z
    .string()
    .min(1)
    .default("SCOPE.md")
    .describe("The file that says what belongs in the project."),
  instructionFiles: z
    .array(ExactName)
    .default(["AGENTS.md", "CLAUDE.md", "REVIEW.md", ".github/copilot-instructions.md"])
    .describe("Files whose text the model is given as the maintainers' instructions."),
  partSize: z
    .int()
    .min(2_000)
    .max(2_000_000)
    .default(120_000)
    .describe("Characters of diff in one model call. Lower it for a model with a small context."),
  maxParts: z
    .int()
    .min(1)
    .max(100)
    .default(8)
    .describe("Parts in one review. What does not fit is listed as unread, and nothing is approved."),
  instructions: TextsByGlob.default({}).describe(
    "Globs, each with instructions that the model is given when a matching file changes.",
  ),
  generated: ExemptingGlobs.default([]).describe(
    "Globs of generated or vendored files, which are left to the rules. The model reads any others, whatever `.gitattributes` says.",
  ),
  sensitivePaths: ProtectingGlobs.default([]).describe(
    "Globs whose change calls the whole panel, besides the built-in ones.",
  ),
  specialists: z
    .record(z.string().regex(/^[a-z][a-z0-9-]{0,29}$/), Specialist)
    .default({})
    .describe(
      "Specialists by name, each a map of `model`, `focus`, `paths` and `enabled`. `security`, `quality` and `architecture` are built in; any other name adds one.",
    ),
  maxNits: z.int().min(0).max(50).default(3).describe("Nits shown in one review."),
  inline: z.boolean().default(true).describe("Also post findings as line comments."),
  quietSeconds: z
    .number()
    .min(0)
    .max(3_600)
    .default(15)
    .describe(
      "While watching, how long a new push must stand before it is reviewed, so that a burst costs one review.",
    ),
});
