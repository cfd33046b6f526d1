import type { NewReview, Outcome, Reviews } from "../port.ts";
import type { Client } from "./client.ts";
import { type GitHubError, onStatus } from "./failure.ts";

const REVIEWS = "/repos/{owner}/{repo}/pulls/{pull_number}/reviews";
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

const DISMISS_CURE =
  "On a protected branch, let Reeve's account dismiss reviews, or a maintainer can dismiss it.";
const CURES: [RegExp, string][] = [
  [/your own pull request/i, "Someone other than its author has to review it."],
  [
    /not permitted to approve/i,
    "Allow Actions to approve pull requests in the settings, or run Reeve as an App.",
  ],
  [/pending review/i, "Submit or delete the unfinished review by Reeve's account."],
];

export function createReviews(client: Client): Reviews {
  return {
    submit: (number, review) => submitReview(client, number, review),
    dismiss: (number, id, message) =>
      client
        .write(`PUT ${REVIEWS}/{review_id}/dismissals`, { pull_number: number, review_id: id, message })
        .then(
          () => ({ done: true }),
          onStatus(
            [403, 404, 422],
            ({ said }): Outcome => ({ done: false, refusal: `${said}. ${DISMISS_CURE}` }),
          ),
        ),
  };
}

export function submitReview(
  client: Client,
  number: number,
  { commit, stance, body, comments }: NewReview & { comments?: object[] },
): Promise<Outcome> {
  const review = { pull_number: number, commit_id: commit, event: EVENTS[stance], body, comments };
  return client
    .write(`POST ${REVIEWS}`, review)
    .then(() => ({ done: true }), onStatus([403, 422], refusalOf));
}

function refusalOf({ status, said, message }: GitHubError): Outcome {
  const cure = CURES.find(([words]) => words.test(said))?.[1] ?? "";
  return { done: false, refusal: status === 403 ? message : `${said}. ${cure}`.trim() };
}
