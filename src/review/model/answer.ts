import { z } from "zod";
import { isGrave } from "../../domain/finding.ts";
import { SEVERITIES } from "../../domain/severity.ts";

/** How much of an answer's prose is kept, in characters. */
export const LIMITS = { summary: 1_200, mergedSummary: 3_000, reason: 600, message: 1_200, path: 300 };

/** The schema asks for it, but a model that leaves it out has said nothing wrong. */
const orElse = <Shape extends z.ZodType>(absent: z.infer<Shape>, shape: Shape) =>
  z.preprocess((given) => given ?? absent, shape);

const AnswerFinding = z.object({
  path: z.string().describe("The file's path as shown, or an empty string for the change as a whole."),
  line: z.int().describe("The line number shown beside the code, or 1 if there is none."),
  quote: orElse("", z.string()).describe(
    "The one to six whole lines that it is about, copied exactly, without numbers and signs. Empty only for a whole file or the whole change.",
  ),
  severity: z.enum(SEVERITIES).describe("blocker and major stop the merge; minor and nit do not."),
  aspect: z.enum(["quality", "security", "tests", "scope", "intent"]).describe("What it is about."),
  message: z.string().describe("What goes wrong, when, and how to fix it, in one to three sentences."),
  suggestion: orElse("", z.string()).describe(
    "Code to put in place of exactly the quoted lines, indented as they are, if that alone is the whole fix. Otherwise empty.",
  ),
});
export type AnswerFinding = z.infer<typeof AnswerFinding>;

/** There is no field for a decision: code derives that. */
export const Answer = z.object({
  summary: z.string().describe("What the change really does, in one to three sentences."),
  scope: z
    .enum(["in-scope", "needs-deep-review", "out-of-scope"])
    .describe("How the change stands to the project's scope file."),
  scopeReason: z.string().describe("One sentence, citing the scope file where it applies."),
  tests: z.enum(["adequate", "missing", "not-needed"]).describe("Whether changed behaviour is tested."),
  malicious: z.boolean().describe("True only on clear evidence of deliberate harm or deception."),
  findings: z.array(AnswerFinding).describe("Defects, worst first. Empty when there are none."),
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
