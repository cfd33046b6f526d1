import { z } from "zod";
import { SEVERITIES } from "../../domain/finding.ts";

const AnswerFinding = z.object({
  path: z.string().describe("The file's path as shown, or an empty string for the change as a whole."),
  line: z.int().describe("The line number shown beside the code, or 1 if there is none."),
  severity: z.enum(SEVERITIES).describe("blocker and major stop the merge; minor and nit do not."),
  aspect: z.enum(["quality", "security", "tests", "scope", "intent"]).describe("What it is about."),
  message: z.string().describe("What goes wrong, when, and how to fix it, in one to three sentences."),
});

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
});
export type Answer = z.infer<typeof Answer>;

const isGrave = ({ severity }: Answer["findings"][number]) => severity === "blocker" || severity === "major";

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
