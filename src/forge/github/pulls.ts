import { z } from "zod";
import type { PullRequest } from "../../domain/pull.ts";
import type { Outcome, Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import { readChangedSince } from "./changed-since.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { PULL_FIELDS, PullNode, pullOf } from "./nodes.ts";
import { allPages, PAGE_INFO, pageOf, query } from "./query.ts";
import { readSnapshot } from "./snapshot.ts";
import type { StandingQuery } from "./standing.ts";

const PULL = "/repos/{owner}/{repo}/pulls/{pull_number}";
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

const OPEN_PULLS = {
  what: "the query for open pull requests",
  text: `query($owner: String!, $name: String!, $after: String) {
    repository(owner: $owner, name: $name) {
      pullRequests(states: OPEN, first: 100, after: $after, orderBy: { field: CREATED_AT, direction: ASC }) {
        ${PAGE_INFO} nodes { ${PULL_FIELDS} }
      }
    }
  }`,
  schema: z.object({ repository: z.object({ pullRequests: pageOf(PullNode.transform(pullOf)) }) }),
  mayFail: ["headRepository"],
};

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
    listOpen: () => listOpen(client),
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

async function listOpen(client: Client): Promise<PullRequest[]> {
  const page = async (after: string | null) =>
    (await query(client, { ...OPEN_PULLS, variables: { after } })).data.repository.pullRequests;
  return allPages(await page(null), page);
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
