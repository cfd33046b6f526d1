import { z } from "zod";
import type { Check, Job } from "../../domain/pull.ts";
import { type Attempt, newestAttempts } from "./attempts.ts";
import type { Client } from "./client.ts";
import type { GraphqlFault } from "./failure.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { allPages, isUnder, PAGE_INFO, type Page, pageOf, query } from "./query.ts";
import { checkStateOf, runStateOf } from "./vocabulary.ts";

const rollupFields = (paging: string) => `statusCheckRollup { contexts(first: 100 ${paging}) {
  ${PAGE_INFO}
  nodes {
    __typename
    ... on StatusContext { context state description targetUrl createdAt creator ${ACTOR} }
    ... on CheckRun {
      databaseId name status conclusion title detailsUrl
      checkSuite { id app { databaseId slug } workflowRun { databaseId event file { path } workflow { id name } } }
    }
  }
} }`;

export const COMMIT_FIELDS = `oid ${rollupFields("")}`;
export const ROLLUP_FIELDS = `commits(last: 1) { nodes { commit { ${COMMIT_FIELDS} } } }`;

const StatusNode = z
  .object({
    __typename: z.literal("StatusContext"),
    context: z.string(),
    state: z.string(),
    description: z.string().nullable(),
    targetUrl: z.string().nullable(),
    createdAt: z.string(),
    creator: ActorNode,
  })
  .transform(
    (status): Attempt => ({
      key: JSON.stringify([status.context.toLowerCase()]),
      order: Date.parse(status.createdAt),
      check: {
        name: status.context,
        kind: "status",
        ...checkStateOf(status.state),
        summary: status.description ?? "",
        ...(status.creator && { creator: status.creator }),
        ...(status.targetUrl && { url: status.targetUrl }),
      },
    }),
  );

const WorkflowRunNode = z
  .object({
    databaseId: z.number().nullish(),
    event: z.string(),
    file: z.object({ path: z.string() }).nullish(),
    workflow: z.object({ id: z.string(), name: z.string().optional() }),
  })
  .nullable();

function jobOf(run: z.infer<typeof WorkflowRunNode>, url: string | null): Job {
  return {
    runId: run?.databaseId?.toString() ?? /\/actions\/runs\/(\d+)/.exec(url ?? "")?.[1],
    workflow: run ? { path: run.file?.path, name: run.workflow.name, event: run.event } : undefined,
  };
}

const RunNode = z
  .object({
    __typename: z.literal("CheckRun"),
    databaseId: z.number(),
    name: z.string(),
    status: z.string(),
    conclusion: z.string().nullable(),
    title: z.string().nullable(),
    detailsUrl: z.string().nullable(),
    checkSuite: z.object({
      id: z.string(),
      app: z.object({ databaseId: z.number(), slug: z.string() }).nullable(),
      workflowRun: WorkflowRunNode,
    }),
  })
  .transform(({ checkSuite: { id, app, workflowRun }, ...run }): Attempt => {
    // Where the workflow cannot be read, one workflow's pass must not hide another's failure.
    const suite = !app || app.slug === "github-actions" ? id : null;
    const origin = workflowRun ? [workflowRun.event, workflowRun.workflow.id] : suite;
    return {
      key: JSON.stringify([run.name, app?.databaseId, origin]),
      order: run.databaseId,
      check: {
        name: run.name,
        kind: "run",
        ...runStateOf(run.status, run.conclusion),
        summary: run.title ?? "",
        ...(app && { appId: String(app.databaseId) }),
        ...(run.detailsUrl && { url: run.detailsUrl }),
        ...(app?.slug === "github-actions" && { job: jobOf(workflowRun, run.detailsUrl) }),
      },
    };
  });

/** A null attempt stands for whatever could not be read. */
type Attempts = Page<Attempt | null>;
const lastPage = (nodes: null[]): Attempts => ({ nodes, pageInfo: { hasNextPage: false, endCursor: null } });

export const CommitNode = z.object({
  oid: z.string(),
  statusCheckRollup: z.object({ contexts: pageOf(z.union([StatusNode, RunNode]).nullable()) }).nullable(),
});
type CommitNode = z.infer<typeof CommitNode>;

export const RollupNode = z
  .object({ nodes: z.array(z.object({ commit: CommitNode }).nullable()) })
  .nullable();

function attemptsOf(commit: CommitNode | null, faults: GraphqlFault[]): Attempts {
  // Workflow runs need a permission of their own, and only serve to tell attempts apart.
  const failed = faults.some(
    (fault) => isUnder(fault, "statusCheckRollup") && !isUnder(fault, "workflowRun"),
  );
  if (failed || !commit) return lastPage([null]);
  return commit.statusCheckRollup?.contexts ?? lastPage([]);
}

async function readPage(client: Client, head: string, after: string | null): Promise<Attempts> {
  const { data, faults } = await query(client, {
    what: `the query for the checks on ${head}`,
    text: `query($owner: String!, $name: String!, $head: GitObjectID!, $after: String) {
      repository(owner: $owner, name: $name) {
        object(oid: $head) { ... on Commit { oid ${rollupFields("after: $after")} } }
      }
    }`,
    variables: { head, after },
    schema: z.object({ repository: z.object({ object: CommitNode.nullable() }) }),
    mayFail: ["object"],
  });
  return attemptsOf(data.repository.object, faults);
}

/** The newest attempt of each check on `head`, going on from the page that came with the snapshot. */
export async function readChecks(
  client: Client,
  head: string,
  last: CommitNode | undefined,
  faults: GraphqlFault[],
): Promise<Check[] | undefined> {
  // The last commit in the list is not always the head: the list lags behind a push.
  const first = last?.oid === head ? attemptsOf(last, faults) : await readPage(client, head, null);
  const attempts = await allPages(first, (after) => readPage(client, head, after));
  return attempts.every((attempt) => attempt !== null) ? newestAttempts(attempts) : undefined;
}
