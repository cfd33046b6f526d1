import { oldestFirst } from "../listing.ts";
import type { Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import { readChangedSince } from "./changed-since.ts";
import type { Client } from "./client.ts";
import { ListedPull } from "./listed.ts";
import { outcomeOf, outcomeOfDismissal } from "./outcome.ts";
import { readSnapshot } from "./snapshot.ts";
import type { StandingQuery } from "./standing.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";
const PULL = `${PULLS}/{pull_number}`;
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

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
      outcomeOfDismissal(
        client.write(`PUT ${PULL}/reviews/{review_id}/dismissals`, {
          pull_number: number,
          review_id: reviewId,
          message,
        }),
      ),
  };
}
