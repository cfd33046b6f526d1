import { z } from "zod";
import type { Check } from "../../../domain/pull.ts";
import { count } from "../../../text/words.ts";
import type { SetupProblem } from "../inspection.ts";
import { readActions } from "./actions-jobs.ts";
import { type Attempt, newestAttempts } from "./attempts.ts";
import type { Client } from "./client.ts";
import { type GraphqlFault, onStatus } from "./failure.ts";
import { ACTOR, ActorNode } from "./nodes.ts";
import { allPages, isUnder, PAGE_INFO, type Page, pageOf, queryRepository } from "./query.ts";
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

/** A check run that is refused whole leaves a null in its place, so those can at least be counted. */
const isOneRun = ({ path }: GraphqlFault) => path.at(-3) === "contexts" && typeof path.at(-1) === "number";

/** Workflow runs need a permission of their own, and only serve to tell attempts apart. */
const isRefused = ({ commit, faults }: Read, field: string) =>
  !commit ||
  faults.some((fault) => isUnder(fault, field) && !isUnder(fault, "workflowRun") && !isOneRun(fault));

async function readCommit(client: Client, head: string, fields: string, after: string | null): Promise<Read> {
  const { data, faults } = await queryRepository(client, {
    what: `the query for the checks on ${head}`,
    declares: "$head: GitObjectID!, $after: String",
    fields: `object(oid: $head) { ... on Commit { oid ${fields} } }`,
    variables: { head, after },
    schema: z.object({ object: CommitNode.nullable() }),
    mayFail: ["object"],
  });
  return { commit: data.object, faults };
}

/** Undefined if not even their number is known. */
async function allAttempts(client: Client, head: string, first?: Read) {
  const next = (after: string | null) => readCommit(client, head, rollupFields("after: $after"), after);
  let isWhole = true;
  const pageIn = (read: Read) => {
    isWhole &&= !isRefused(read, "statusCheckRollup");
    return read.commit?.statusCheckRollup?.contexts ?? lastPage([]);
  };
  const attempts = await allPages(pageIn(first ?? (await next(null))), (after) => next(after).then(pageIn));
  return isWhole ? attempts : undefined;
}

function allRuns(client: Client, head: string, first: Read) {
  const pageIn = (read: Read): Page<RunNode | null> =>
    isRefused(read, "checkSuites") ? lastPage([null]) : (read.commit?.checkSuites ?? lastPage([]));
  return allPages(pageIn(first), (after) =>
    readCommit(client, head, runFields("after: $after"), after).then(pageIn),
  );
}

const isRead = <T>(node: T | null): node is T => node !== null;

function checksOf(attempts: Attempt[], runs: RunNode[]): Check[] {
  const newest = newestAttempts(attempts);
  return [...newest.map(({ check }) => check), ...unshownRuns(runs, newest)];
}

const unread = (head: string, cure: string, what = "the checks"): SetupProblem => ({
  problem: `The token cannot read ${what} on ${head.slice(0, 7)}.`,
  cure,
});
const NO_ROLLUP = "Let it read Commit statuses, and Checks or Actions.";

/**
 * The newest attempt of each check on `head`, going on from the pages that came with another query.
 * If any is out of sight, it gives why.
 */
export async function readChecks(
  client: Client,
  head: string,
  commit?: CommitNode,
  faults: GraphqlFault[] = [],
): Promise<Check[] | SetupProblem> {
  // The last commit in the list is not always the head: the list lags behind a push.
  const first =
    commit?.oid === head
      ? { commit, faults }
      : await readCommit(client, head, `${rollupFields("after: $after")} ${RUN_FIELDS}`, null);
  const attempts = await allAttempts(client, head, first);
  if (!attempts) return unread(head, NO_ROLLUP);
  const wantsRuns = first.commit?.checkSuites !== undefined;
  const runs = wantsRuns ? await allRuns(client, head, first) : [];
  if (attempts.every(isRead) && runs.every(isRead)) return checksOf(attempts, runs);
  if (attempts.some((attempt) => attempt?.check.kind === "run")) return unread(head, NO_ROLLUP);
  return readThroughActions(client, head, wantsRuns);
}

/** The jobs stand in for the refused check runs only if they are as many: any further one is another App's. */
async function readThroughActions(client: Client, head: string, wantsRuns: boolean) {
  const actions = await readActions(client, head).catch(onStatus([403, 404], () => undefined));
  if (!actions) return unread(head, "Let it read Actions.", "the check runs");
  // Counted after the jobs were listed, so that a job that starts meanwhile cannot pass for another App's run.
  const attempts = await allAttempts(client, head);
  if (!attempts) return unread(head, NO_ROLLUP);
  const statuses = attempts.filter(isRead).filter(({ check }) => check.kind === "status");
  const hidden = attempts.length - statuses.length;
  if (hidden !== actions.jobs.length) {
    const cure =
      "A fine-grained token sees only the jobs of Actions, which do not account for them. Use a GitHub App or a classic token (in a workflow, grant `checks: read`).";
    return unread(head, cure, count(hidden, "check run"));
  }
  const jobs = actions.jobs.map((job) => CheckRunNode.parse(job));
  return checksOf([...jobs, ...statuses], wantsRuns ? actions.runs : []);
}
