import { z } from "zod";
import { isGrave } from "../../domain/finding.ts";
import { SEVERITIES } from "../../domain/severity.ts";

/** How much of an answer's prose is kept, in characters. */
export const LIMITS = { summary: 1_200, mergedSummary: 3_000, reason: 600, message: 1_200, path: 300 };

/** The schema asks for it, but a model that leaves it out has said nothing wrong. */
const orElse = <Shape extends z.ZodType>(absent: z.infer<Shape>, shape: Shape) =>
  z.preprocess((given) => given ?? absent, shape);

const AnswerFinding = z.object({
  path: z.string().describe("Empty for the change as a whole."),
  line: z.int(),
  quote: orElse("", z.string()).describe(
    "One to six whole lines, copied exactly, without numbers and signs.",
  ),
  severity: z.enum(SEVERITIES),
  aspect: z.enum(["quality", "security", "tests", "scope", "intent"]),
  message: z.string().describe("What goes wrong, when, and the fix, in up to three courteous sentences."),
  evidence: orElse(null, z.array(z.string()).nullable()).describe(
    "Lines outside the diff that show it, as path:first-last. Null for all that you looked up.",
  ),
  suggestion: orElse("", z.string()).describe(
    "Code to replace exactly the quoted lines, indented as they are, if that is the whole fix. Else empty.",
  ),
});
export type AnswerFinding = z.infer<typeof AnswerFinding>;

/** There is no field for a decision: code derives that. */
export const Answer = z.object({
  summary: z.string().describe("What the change really does, in up to three sentences."),
  scope: z.enum(["in-scope", "needs-deep-review", "out-of-scope"]),
  scopeReason: z.string(),
  tests: z.enum(["adequate", "missing", "impractical", "not-needed"]),
  testsReason: orElse("", z.string()).describe("Why, if impractical. Else empty."),
  malicious: z.boolean(),
  findings: z.array(AnswerFinding),
  fixed: orElse([], z.array(z.string())).describe("Ids of the open findings that no longer hold."),
});
export type Answer = z.infer<typeof Answer>;

/** Each objection as it looks in broken JSON, and whether a valid answer still makes it. */
const OBJECTIONS: [RegExp, (answer: Answer) => boolean][] = [
  [
    /severity\W{1,8}(blocker|major|critical|high)/i,
    (answer) => answer.malicious || answer.findings.some(isGrave),
  ],
  [/malicious["']?\s?:\W{0,8}true/i, (answer) => answer.malicious],
  [/scope["']?\s?:\W{0,8}out.of.scope/i, (answer) => answer.scope === "out-of-scope"],
  [/tests["']?\s?:\W{0,8}missing/i, (answer) => answer.tests === "missing"],
];

export function dropsObjection(malformed: string, repaired: Answer): boolean {
  return OBJECTIONS.some(([made, kept]) => made.test(malformed) && !kept(repaired));
}
