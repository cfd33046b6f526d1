import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import type { Forge } from "../port.ts";
import { createChecks } from "./checks.ts";
import { createCi } from "./ci.ts";
import { Client } from "./client.ts";
import { createComments } from "./comments.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { createFiles } from "./files.ts";
import { createHistory } from "./history.ts";
import { createIssues } from "./issues.ts";
import { createLabelsAndPause } from "./labels.ts";
import { createMergeStateQuery } from "./merge-state.ts";
import { createMerges } from "./merges.ts";
import { selfOf, VIEWER_FIELD, ViewerNode } from "./nodes.ts";
import { createBranches } from "./own-branches.ts";
import { createPeople } from "./people.ts";
import { createProposals } from "./proposals.ts";
import { createProtection } from "./protect.ts";
import { createPullBranches } from "./pull-branches.ts";
import { createPulls } from "./pulls.ts";
import { query } from "./query.ts";
import { createReverts } from "./reverts.ts";
import { createReviews, createThreads } from "./reviews.ts";
import { createStateRef } from "./state-ref.ts";

const IDENTITY = {
  what: "the query for the repository",
  text: `query($owner: String!, $name: String!) {
    ${VIEWER_FIELD}
    repository(owner: $owner, name: $name) { id databaseId name url owner { login } defaultBranchRef { name } }
  }`,
  schema: z.object({
    viewer: ViewerNode,
    repository: z.object({
      id: z.string(),
      databaseId: z.number(),
      name: z.string(),
      url: z.string(),
      owner: z.object({ login: z.string() }),
      defaultBranchRef: z.object({ name: z.string() }).nullable(),
    }),
  }),
};

/** Costs one request with a token, and three as an App. */
export async function openGitHub(options: GitHubOptions): Promise<Forge> {
  const { owner, name } = options;
  const { connection, authentication, app } = await connect(options);
  const { viewer, repository } = (await query(new Client(connection, authentication), IDENTITY)).data;
  if (!repository.defaultBranchRef) {
    throw new UsageError({
      place: `${owner}/${name}`,
      problem: "the repository is empty",
      cure: "Push a commit first.",
    });
  }

  // The repository may have been renamed, and a write to its old name would be redirected.
  const current = { owner: repository.owner.login, name: repository.name };
  const client = new Client({ ...connection, ...current }, authentication);
  const queryState = createMergeStateQuery(client);
  const self = selfOf(viewer, app?.slug);
  return {
    dialect: "github",
    host: connection.endpoints.host,
    repository: {
      id: String(repository.databaseId),
      ...current,
      defaultBranch: repository.defaultBranchRef.name,
    },
    self,
    appId: app?.id,
    startsCi: self.login !== "github-actions[bot]",
    files: createFiles(client, repository.url),
    people: createPeople(client),
    pulls: createPulls(client, queryState),
    reviews: createReviews(client),
    threads: createThreads(client, self),
    issues: createIssues(client, repository.url),
    comments: createComments(client),
    ...createLabelsAndPause(client),
    checks: createChecks(client, app?.id),
    ci: createCi(client),
    merges: createMerges(client, queryState),
    pullBranches: createPullBranches(client, repository.id),
    proposals: createProposals(client, repository.id),
    branches: createBranches(client),
    reverts: createReverts(client),
    history: createHistory(client),
    stateRef: createStateRef(client, repository.id),
    protection: createProtection(client, app?.id),
  };
}
