// What the readers say of tests.
import { isTest } from "../../../domain/file-kinds.ts";
import { blocks, type Finding, isGrave } from "../../../domain/finding.ts";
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
  const wishes = own.filter(({ path }) => !isTest(path));
  const [chief] = own.some(isGrave) ? [] : [...wishes, ...own];
  return findings.map((it) => (it === chief ? { ...it, severity: "major" } : it));
}

/** Unlike a weakened test, this is no defect of the code that it quotes, and a push elsewhere mends it. */
export const asksForTest = ({ source, path }: Finding) => source === TESTS && !isTest(path);

/** A test does not mend a defect, however alike the two are worded. */
export const mayBeOne = (one: Finding, other: Finding) => asksForTest(one) === asksForTest(other);

/** Whether the readers no longer miss the tests that the earlier review did. */
export const areNoLongerMissing = (earlier: Opinion | null | undefined, answers: Answer[]) =>
  earlier?.tests === "missing" && answers.length > 0 && answers.every(({ tests }) => tests !== "missing");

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
  const ids = new Set(dismissed.map(({ id }) => id));
  const wishes = binding?.findings.filter((finding) => finding.source === TESTS && blocks(finding)) ?? [];
  const isBound =
    binding?.tests === "missing" && !(wishes.length > 0 && wishes.every(({ id }) => ids.has(id)));
  // A dismissal outlives a push for as long as the code that it quotes does: what it covers makes no claim.
  // After a push, a reader who names nothing may mean the new code.
  const isWaived = ({ findings }: Answer) =>
    dismissed.some(asksForTest) &&
    !claims.some(({ finding }) => finding.source === TESTS) &&
    (binding !== null || findings.some(({ aspect }) => aspect === "tests"));
  const isMissed = needsTests && answers.some((answer) => answer.tests === "missing" && !isWaived(answer));
  if (isBound || isMissed) return { tests: "missing" };
  if (saying("adequate")) return { tests: "adequate" };
  const whyUntested = await cleaned(saying("impractical")?.testsReason ?? "", LIMITS.reason, mask);
  return { tests: "not-needed", ...(whyUntested && { whyUntested }) };
}
