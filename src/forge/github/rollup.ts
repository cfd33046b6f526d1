import { z } from "zod";
import type { Check } from "../../domain/pull.ts";
import { type Attempt, newestAttempts } from "./attempts.ts";
import type { Client } from "./client.ts";
import type { GraphqlFault } from "./failure.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { allPages, isUnder, PAGE_INFO, type Page, pageOf, query } from "./query.ts";
import { checkStateOf, runStateOf } from "./vocabulary.ts";
import {
  isActions,
  jobOf,
  originOf,
  RunNode,
  SUITE_FIELDS,
  SuiteNode,
  unshownRuns,
} from "./workflow-runs.ts";

const rollupFields = (paging: string) => `statusCheckRollup { contexts(first: 100 ${paging}) {
  ${PAGE_INFO}
  nodes {
    __typename
    ... on StatusContext { context state description targetUrl createdAt creator ${ACTOR} }
    ... on CheckRun {
      databaseId name status conclusion title detailsUrl startedAt completedAt checkSuite { ${SUITE_FIELDS} }
    }
  }
} }`;

const runFields = (paging: string) =>
  `checkSuites(first: 100 ${paging}) { ${PAGE_INFO} nodes { status conclusion ${SUITE_FIELDS} } }`;

export const COMMIT_FIELDS = `oid ${rollupFields("")}`;
export const RUN_FIELDS = runFields("");
export const ROLLUP_FIELDS = `commits(last: 1) { nodes { commit { ${COMMIT_FIELDS} ${RUN_FIELDS} } } }`;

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
        updatedAt: status.createdAt,
        ...(status.creator && { creator: status.creator }),
        ...(status.targetUrl && { url: status.targetUrl }),
      },
    }),
  );

const CheckRunNode = z
  .object({
    __typename: z.literal("CheckRun"),
    databaseId: z.number(),
    name: z.string(),
    status: z.string(),
    conclusion: z.string().nullable(),
    title: z.string().nullable(),
    detailsUrl: z.string().nullable(),
    startedAt: z.string().nullable(),
    completedAt: z.string().nullable(),
    checkSuite: SuiteNode,
  })
  .transform(({ checkSuite: suite, ...run }): Attempt => {
    // Any other App has one suite for a commit, however often it runs.
    const startedAt = isActions(suite) ? suite.createdAt : run.startedAt;
    const updatedAt = run.completedAt ?? run.startedAt;
    return {
      key: JSON.stringify([run.name, suite.app?.databaseId, originOf(suite)]),
      order: run.databaseId,
      suite: suite.id,
      check: {
        name: run.name,
        kind: "run",
        ...runStateOf(run.status, run.conclusion),
        summary: run.title ?? "",
        ...(startedAt && { startedAt }),
        ...(updatedAt && { updatedAt }),
        ...(suite.app && { appId: String(suite.app.databaseId) }),
        ...(run.detailsUrl && { url: run.detailsUrl }),
        ...(isActions(suite) && { job: jobOf(suite, run.detailsUrl) }),
      },
    };
  });

/** In a page, null stands for whatever could not be read. */
const lastPage = (nodes: null[]): Page<null> => ({
  nodes,
  pageInfo: { hasNextPage: false, endCursor: null },
});

export const CommitNode = z.object({
  oid: z.string(),
  statusCheckRollup: z.object({ contexts: pageOf(z.union([StatusNode, CheckRunNode]).nullable()) }).nullish(),
  checkSuites: pageOf(RunNode.nullable()).nullish(),
});
export type CommitNode = z.infer<typeof CommitNode>;

export const RollupNode = z
  .object({ nodes: z.array(z.object({ commit: CommitNode }).nullable()) })
  .nullable();

/** A commit as it came in an answer, with that answer's faults. */
type Read = { commit: CommitNode | null | undefined; faults: GraphqlFault[] };

function pageIn<T>(
  { commit, faults }: Read,
  field: string,
  page: Page<T> | null | undefined,
): Page<T | null> {
  // Workflow runs need a permission of their own, and only serve to tell attempts apart.
  const failed = faults.some((fault) => isUnder(fault, field) && !isUnder(fault, "workflowRun"));
  return failed || !commit ? lastPage([null]) : (page ?? lastPage([]));
}

const attemptsIn = (read: Read) =>
  pageIn(read, "statusCheckRollup", read.commit?.statusCheckRollup?.contexts);
const runsIn = (read: Read) => pageIn(read, "checkSuites", read.commit?.checkSuites);

async function readCommit(client: Client, head: string, fields: string, after: string | null): Promise<Read> {
  const { data, faults } = await query(client, {
    what: `the query for the checks on ${head}`,
    text: `query($owner: String!, $name: String!, $head: GitObjectID!, $after: String) {
      repository(owner: $owner, name: $name) { object(oid: $head) { ... on Commit { oid ${fields} } } }
    }`,
    variables: { head, after },
    schema: z.object({ repository: z.object({ object: CommitNode.nullable() }) }),
    mayFail: ["object"],
  });
  return { commit: data.repository.object, faults };
}

/** The newest attempt of each check on `head`, going on from the pages that came with another query. */
export async function readChecks(
  client: Client,
  head: string,
  commit?: CommitNode,
  faults: GraphqlFault[] = [],
): Promise<Check[] | undefined> {
  const [moreAttempts, moreRuns] = [rollupFields("after: $after"), runFields("after: $after")];
  // The last commit in the list is not always the head: the list lags behind a push.
  const first =
    commit?.oid === head
      ? { commit, faults }
      : await readCommit(client, head, `${moreAttempts} ${moreRuns}`, null);
  const attempts = await allPages(attemptsIn(first), async (after) =>
    attemptsIn(await readCommit(client, head, moreAttempts, after)),
  );
  const runs = await allPages(runsIn(first), async (after) =>
    runsIn(await readCommit(client, head, moreRuns, after)),
  );
  if (!attempts.every((attempt) => attempt !== null) || !runs.every((run) => run !== null)) return undefined;
  const newest = newestAttempts(attempts);
  return [...newest.map(({ check }) => check), ...unshownRuns(runs, newest)];
}
