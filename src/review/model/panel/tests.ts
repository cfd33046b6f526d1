// What the readers say of tests.
import { isTest } from "../../../domain/file-kinds.ts";
import { type Finding, isGrave } from "../../../domain/finding.ts";
import type { Opinion } from "../../../domain/review.ts";
import { cleaned } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { type Answer, type AnswerFinding, LIMITS } from "../answer.ts";
import type { Claim } from "../evidence/claim.ts";

const TESTS = "model:tests";

/** An answer's findings. Where tests are missing, the finding that names them is the objection. */
export function weighedForTests({ tests, findings }: Answer, needsTests: boolean): AnswerFinding[] {
  if (tests !== "missing") return findings;
  const own = findings.filter(({ aspect }) => aspect === "tests");
  if (!needsTests)
    return findings.map((it) => (own.includes(it) && isGrave(it) ? { ...it, severity: "minor" } : it));
  return findings.map((it) => (it === own[0] && !own.some(isGrave) ? { ...it, severity: "major" } : it));
}

/** Unlike a weakened test, this is no defect of the code that it quotes, and a push elsewhere mends it. */
export const asksForTest = ({ source, path }: Finding) => source === TESTS && !isTest(path);

export const areAdequate = (answers: Answer[]) =>
  answers.some(({ tests }) => tests === "adequate") && answers.every(({ tests }) => tests !== "missing");

type Context = {
  claims: Claim[];
  dismissed: Finding[];
  needsTests: boolean;
  binding: Opinion | null;
  mask: Mask;
};

/** The worst wins. */
export async function testsOf(
  answers: Answer[],
  { claims, dismissed, needsTests, binding, mask }: Context,
): Promise<Pick<Opinion, "tests" | "whyUntested">> {
  const saying = (word: Answer["tests"]) => answers.find(({ tests }) => tests === word);
  // A dismissal outlives a push for as long as the code that it quotes does.
  const isWaived =
    dismissed.some((finding) => asksForTest(finding) && finding.quote !== undefined) &&
    answers.some(({ findings }) => findings.some(({ aspect }) => aspect === "tests")) &&
    !claims.some(({ finding }) => finding.source === TESTS);
  const isMissing = (needsTests && saying("missing")) || binding?.tests === "missing";
  if (isMissing && !isWaived) return { tests: "missing" };
  if (saying("adequate")) return { tests: "adequate" };
  const whyUntested = await cleaned(saying("impractical")?.testsReason ?? "", LIMITS.reason, mask);
  return { tests: "not-needed", ...(whyUntested && { whyUntested }) };
}
