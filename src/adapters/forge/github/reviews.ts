import type { NewReview, Outcome, Reviews } from "../port.ts";
import { type Cures, cureFor, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import { outcomeOf } from "./failure.ts";

const REVIEWS = "/repos/{owner}/{repo}/pulls/{pull_number}/reviews";
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

const DISMISS_CURE =
  "On a protected branch, let Reeve's account dismiss reviews, or a maintainer can dismiss it.";
const CURES: Cures = [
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
    dismiss(number, id, message) {
      const dismissal = { pull_number: number, review_id: id, message };
      const write = client.write(`PUT ${REVIEWS}/{review_id}/dismissals`, dismissal);
      return outcomeOf(write, [403, 404, 422], ({ said }) => notDone(`${said}. ${DISMISS_CURE}`));
    },
  };
}

export function submitReview(
  client: Client,
  number: number,
  { commit, stance, body, comments }: NewReview & { comments?: object[] },
): Promise<Outcome> {
  const review = { pull_number: number, commit_id: commit, event: EVENTS[stance], body, comments };
  return outcomeOf(client.write(`POST ${REVIEWS}`, review), [403, 422], ({ status, said, message }) =>
    notDone(status === 403 ? message : `${said}. ${cureFor(said, CURES) ?? ""}`.trim()),
  );
}
