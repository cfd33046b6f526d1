import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Outcome, Proposals } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { isInOrAfterSecond } from "../seconds.ts";
import { commitTo, readTip } from "./branches.ts";
import type { Client } from "./client.ts";
import { type GitHubError, outcomeOf } from "./failure.ts";
import { LastTime, pagedList, RENAMED } from "./item-lists.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { newestFrom } from "./pulls.ts";
import { queryItem } from "./query.ts";

const labellings = pagedList(
  "issue",
  "timelineItems",
  "itemTypes: [LABELED_EVENT]",
  `... on LabeledEvent { id createdAt label { name } actor ${ACTOR} }`,
  z.object({
    id: z.string(),
    createdAt: z.string(),
    label: z.object({ name: z.string() }),
    actor: ActorNode,
  }),
);

const LABELLINGS = { fields: labellings.firstPage, schema: z.object({ timelineItems: labellings.page }) };

const EDITS = {
  fields: `lastEditedAt renamed: ${RENAMED}`,
  schema: z.object({ lastEditedAt: z.string().nullable(), renamed: LastTime }),
};

const PULLS = "/repos/{owner}/{repo}/pulls";
/** GitHub can answer 200 to an edit that is longer, and store nothing. */
const LONGEST_BODY = 65_536;

/** `repository` is its id in GraphQL. */
export function createProposals(client: Client, repository: string): Proposals {
  return {
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, repository, request),
    async open({ branch, ...fields }) {
      // GitHub itself objects only to a second one into the same target.
      if (await newestFrom(client, branch, "OPEN")) return DONE;
      return outcomeOf(
        client.write(`POST ${PULLS}`, { ...fields, head: branch }),
        [403, 404, 422],
        whyNotOpened,
      );
    },
    async describe(number, body) {
      if (body.length > LONGEST_BODY) {
        const message = `GitHub keeps no description of more than ${LONGEST_BODY} characters.`;
        throw new ServiceError({ message, transient: false });
      }
      await client.write(`PATCH ${PULLS}/{pull_number}`, { pull_number: number, body });
    },
    async labelled(issue, name) {
      const { data } = await queryItem(client, "issue", issue, LABELLINGS);
      const events = await labellings.whole(client, issue, data.timelineItems);
      const last = events.findLast(({ label }) => label.name.toLowerCase() === name.toLowerCase());
      return last && { id: last.id, by: last.actor, at: last.createdAt };
    },
    async editedSince(issue, time) {
      const { lastEditedAt, renamed } = (await queryItem(client, "issue", issue, EDITS)).data;
      return [lastEditedAt, renamed].some((at) => at && isInOrAfterSecond(at, time));
    },
  };
}

function whyNotOpened({ status, said }: GitHubError): Outcome {
  if (/pull request already exists/i.test(said)) return DONE;
  return notDone(`GitHub refused to open the pull request: ${said}. ${howToOpen(status, said)}`);
}

function howToOpen(status: number, said: string): string {
  if (/not permitted to create/i.test(said)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" in Settings > Actions > General, or run Reeve as an App.';
  }
  if (status === 422) return "Check that both branches exist, and that they differ.";
  return "Give the token or App write access to Pull requests (in a workflow, `pull-requests: write`).";
}
