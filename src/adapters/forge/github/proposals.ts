import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import type { Outcome, Proposals } from "../port.ts";
import { commitTo, readTip } from "./branches.ts";
import type { Client } from "./client.ts";
import { type GitHubError, onStatus } from "./failure.ts";
import { editedSince, lastLabelling } from "./issue-log.ts";
import { PULL_FIELDS, PullNode, pullOf } from "./nodes.ts";
import { eachPage, PAGE_INFO, pageOf, query } from "./query.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";
/** GitHub can answer 200 to an edit that is longer, and store nothing. */
const LONGEST_BODY = 65_536;
const JOB_ACCOUNT = "github-actions[bot]";

const FROM_BRANCH = {
  what: "the query for a branch's pull requests",
  text: `query($owner: String!, $name: String!, $branch: String!, $states: [PullRequestState!], $after: String) {
    repository(owner: $owner, name: $name) {
      pullRequests(
        headRefName: $branch, states: $states, orderBy: { field: CREATED_AT, direction: DESC }, first: 20, after: $after
      ) { ${PAGE_INFO} nodes { isCrossRepository ${PULL_FIELDS} } }
    }
  }`,
  schema: z.object({
    repository: z.object({ pullRequests: pageOf(PullNode.extend({ isCrossRepository: z.boolean() })) }),
  }),
};

/** `repository` is its id in GraphQL. */
export function createProposals(client: Client, repository: string, self: Account): Proposals {
  return {
    startsCi: self.login !== JOB_ACCOUNT,
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, repository, request),
    find: (branch) => newestFrom(client, branch, ["OPEN", "CLOSED", "MERGED"]),
    async open({ branch, ...fields }) {
      // GitHub itself objects only to a second one into the same target.
      if (await newestFrom(client, branch, ["OPEN"])) return { done: true };
      return client
        .write(`POST ${PULLS}`, { ...fields, head: branch })
        .then(() => ({ done: true }), onStatus([403, 404, 422], outcomeOf));
    },
    async describe(number, body) {
      if (body.length > LONGEST_BODY) {
        const message = `GitHub keeps no description of more than ${LONGEST_BODY} characters.`;
        throw new ServiceError({ message, transient: false });
      }
      await client.write(`PATCH ${PULLS}/{pull_number}`, { pull_number: number, body });
    },
    labelled: (issue, label) => lastLabelling(client, issue, label),
    editedSince: (issue, time) => editedSince(client, issue, time),
  };
}

async function newestFrom(
  client: Client,
  branch: string,
  states: string[],
): Promise<PullRequest | undefined> {
  const page = async (after?: string) =>
    (await query(client, { ...FROM_BRANCH, variables: { branch, states, after } })).data.repository
      .pullRequests;
  for await (const nodes of eachPage(await page(), page)) {
    const own = nodes.find((node) => !node.isCrossRepository && node.headRefName === branch);
    if (own) return pullOf(own);
  }
  return undefined;
}

function outcomeOf({ status, said }: GitHubError): Outcome {
  if (/pull request already exists/i.test(said)) return { done: true };
  return {
    done: false,
    refusal: `GitHub refused to open the pull request: ${said}. ${cureFor(status, said)}`,
  };
}

function cureFor(status: number, said: string): string {
  if (/not permitted to create/i.test(said)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" in Settings > Actions > General, or run Reeve as an App.';
  }
  if (status === 422) return "Check that both branches exist, and that they differ.";
  return "Give the token or App write access to Pull requests (in a workflow, `pull-requests: write`).";
}
