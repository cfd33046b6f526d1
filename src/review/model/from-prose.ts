import { decisionIn, labelledLines } from "../../text/decision-line.ts";
import type { Answer, AnswerFinding } from "./answer.ts";

/** What each line of the six-part form may say beside an approval. */
const AGREEING = new Map([
  ["classification", /^(?!aesthetic)/],
  ["scope", /^(in.scope|needs.deep.review)\b/],
  ["scope verdict", /^(in.scope|needs.deep.review)\b/],
  ["code quality", /^pass/],
  ["security", /^clear\b/],
  ["tests", /^(adequate|not.needed|n\/a)\b/],
]);

const OBJECTION =
  /\b(request(ed|ing)?.changes|changes.requested|(not|n['’]t|never) (be )?(merge|approve)|not (safe|ready)|unsafe|block(er|ing)|critical|major|must|before merg|malicious|backdoor|vulnerab|injection|concern|issues found|out.of.scope|missing tests|tests are missing)/gi;
const DENIED = /\b(no|non|not|nothing|without)[ -](\w+ )?$/i;
const DENIAL_LENGTH = 30;

/** What an agent CLI's review in prose stands for. Undefined if there is any doubt. */
export function fromProse(text: string): Answer | undefined {
  const decision = decisionIn(text);
  if (!decision) return undefined;
  const lines = labelledLines(text);
  const isApproval = decision === "approve";
  const disagrees = lines.some(({ label, value }) => AGREEING.get(label)?.test(value) === false);
  if (isApproval && (disagrees || objects(text))) return undefined;

  const needsDepth = /needs.deep.review/i.test(text);
  return {
    summary: isApproval ? text : "The reviewer objected in prose.",
    // Never out of scope or malicious: those may close a pull request, and prose may not.
    scope: needsDepth ? "needs-deep-review" : "in-scope",
    scopeReason: needsDepth ? "The reviewer asks for a deep review." : "",
    tests: "adequate",
    testsReason: "",
    malicious: false,
    findings: isApproval ? [] : [aboutTheWhole(text)],
    fixed: [],
  };
}

function objects(text: string): boolean {
  return [...text.matchAll(OBJECTION)].some(
    ({ index }) => !DENIED.test(text.slice(Math.max(0, index - DENIAL_LENGTH), index)),
  );
}

function aboutTheWhole(message: string): AnswerFinding {
  return {
    path: "",
    line: 1,
    quote: "",
    severity: "major",
    aspect: "quality",
    message,
    evidence: null,
    suggestion: "",
  };
}
