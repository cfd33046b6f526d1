import { oldestFirst } from "../listing.ts";
import type { Outcome, Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import { readChangedSince } from "./changed-since.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { ListedPull } from "./listed.ts";
import { readSnapshot } from "./snapshot.ts";
import type { StandingQuery } from "./standing.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";
const PULL = `${PULLS}/{pull_number}`;
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

const REVIEW_CURES: [RegExp, string][] = [
  [/your own pull request/i, "Someone other than its author has to review it."],
  [
    /not permitted to approve/i,
    "Allow Actions to approve pull requests in the settings, or run Reeve as an App.",
  ],
  [/pending review/i, "Submit or delete the unfinished review by Reeve's account."],
];

export function createPulls(client: Client, ask: StandingQuery): Pulls {
  return {
    listOpen: async () => oldestFirst(await client.list(PULLS, { state: "open" }, ListedPull)),
    snapshot: (number) => readSnapshot(client, ask, number),
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => readChangedSince(client, pull, comment),
    async close(number) {
      await client.write(`PATCH ${PULL}`, { pull_number: number, state: "closed" });
    },
    review: (number, { commit, stance, body }) =>
      outcomeOf(
        client.write(`POST ${PULL}/reviews`, {
          pull_number: number,
          commit_id: commit,
          event: EVENTS[stance],
          body,
        }),
      ),
    dismissReview: (number, reviewId, message) =>
      outcomeOf(
        client.write(`PUT ${PULL}/reviews/{review_id}/dismissals`, {
          pull_number: number,
          review_id: reviewId,
          message,
        }),
      ),
  };
}

function outcomeOf(write: Promise<unknown>): Promise<Outcome> {
  return write.then(
    () => ({ done: true }),
    onStatus<Outcome>([403, 422], ({ status, said, message }) => {
      const cure = REVIEW_CURES.find(([words]) => words.test(said))?.[1] ?? "";
      return { done: false, refusal: status === 403 ? message : `${said}. ${cure}`.trim() };
    }),
  );
}
