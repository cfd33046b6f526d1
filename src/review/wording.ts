import type { Finding } from "../domain/finding.ts";
import { placeText } from "../domain/place.ts";
import type { Usage } from "../domain/review.ts";
import type { Decision } from "../domain/verdict.ts";
import { count } from "../text/words.ts";

export const DECISION_WORDS: Record<Decision, string> = {
  approve: "APPROVE",
  "request-changes": "REQUEST CHANGES",
  close: "CLOSE",
  "needs-human": "NEEDS HUMAN",
};

export function placeOf(finding: Finding): string {
  return finding.path ? placeText(finding) : "(whole change)";
}

/** For the lessons that fitted a change, and that its review was not given. */
export const lessonsLeftOut = (amount: number) =>
  `${count(amount, "more lesson")} did not fit into the review.`;

export function describeUsage({ calls, inputTokens, outputTokens, costUsd }: Usage): string {
  const cost = costUsd === null ? "cost unknown" : `$${costUsd.toFixed(4)}`;
  return `${count(calls, "call")}, ${count(inputTokens, "token")} in, ${outputTokens.toLocaleString("en")} out, ${cost}`;
}
