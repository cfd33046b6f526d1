import type { Outcome } from "../port.ts";
import { type GitHubError, onStatus } from "./failure.ts";

const REVIEW_CURES: [RegExp, string][] = [
  [/your own pull request/i, "Someone other than its author has to review it."],
  [
    /not permitted to approve/i,
    "Allow Actions to approve pull requests in the settings, or run Reeve as an App.",
  ],
  [/pending review/i, "Submit or delete the unfinished review by Reeve's account."],
];

/** Of a write to a review. */
export function outcomeOf(write: Promise<unknown>): Promise<Outcome> {
  return write.then(() => ({ done: true }), onStatus([403, 422], refusalOf));
}

export function outcomeOfDismissal(write: Promise<unknown>): Promise<Outcome> {
  const cure = "On a protected branch, let Reeve's account dismiss reviews, or a maintainer can dismiss it.";
  return write.then(
    () => ({ done: true }),
    onStatus([403, 404, 422], ({ said }): Outcome => ({ done: false, refusal: `${said}. ${cure}` })),
  );
}

function refusalOf({ status, said, message }: GitHubError): Outcome {
  const cure = REVIEW_CURES.find(([words]) => words.test(said))?.[1] ?? "";
  return { done: false, refusal: status === 403 ? message : `${said}. ${cure}`.trim() };
}
