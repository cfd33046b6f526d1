import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { type Check, CI_HISTORY_LENGTH, type CiHistory, type PullRequest } from "../../../domain/pull.ts";
import { type Ci, EARLIER_HEADS } from "../ci-port.ts";
import { COMPARE, TOO_LARGE } from "./change.ts";
import type { Client } from "./client.ts";
import { type GraphqlFault, onStatus } from "./failure.ts";
import { readCommit } from "./git-data.ts";
import { LastTime, RETARGETED } from "./item-lists.ts";
import { nodesOf } from "./nodes.ts";
import { queryRepository } from "./query.ts";
import { COMMIT_FIELDS, CommitNode, RUN_FIELDS, readChecks } from "./rollup.ts";

/** GitHub lists no more files of a comparison. */
const COMPARED_FILES = 300;

const Id = z.object({ oid: z.string() });
const Commits = nodesOf(z.object({ commit: CommitNode }).transform(({ commit }) => commit));

/** A commit and its first parents, the newest first. */
const firstParentFields = (length: number): string =>
  length === 1 ? "...checks" : `...checks parents(first: 1) { nodes { ${firstParentFields(length - 1)} } }`;
const FirstParents: z.ZodType<CommitNode[]> = z.lazy(() =>
  CommitNode.extend({ parents: nodesOf(FirstParents).optional() }).transform(({ parents, ...commit }) => [
    commit,
    ...(parents?.[0] ?? []),
  ]),
);

const HISTORY = {
  declares: "$number: Int!, $base: String!, $tip: GitObjectID!",
  fields: `
    target: object(oid: $tip) { ... on Commit { ${RUN_FIELDS} ${firstParentFields(CI_HISTORY_LENGTH)} } }
    merged: pullRequests(
      states: [MERGED], baseRefName: $base, orderBy: { field: CREATED_AT, direction: DESC }, first: ${CI_HISTORY_LENGTH}
    ) { nodes { mergedAt commits(last: 1) { nodes { commit { ...checks } } } } }
    pullRequest(number: $number) {
      retargeted: ${RETARGETED}
      commits(last: ${EARLIER_HEADS}) { nodes { commit { ...checks } } }
      ancestry: commits(last: 100) { nodes { commit { oid parents(first: 2) { nodes { oid } } } } }
      forcePushes: timelineItems(last: ${EARLIER_HEADS}, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
        nodes { ... on HeadRefForcePushedEvent { beforeCommit { ...checks } } }
      }
    }`,
  fragments: `fragment checks on Commit { ${COMMIT_FIELDS} }`,
  schema: z.object({
    target: FirstParents,
    merged: nodesOf(z.object({ mergedAt: z.string(), commits: Commits })),
    pullRequest: z.object({
      retargeted: LastTime,
      commits: Commits,
      ancestry: nodesOf(z.object({ commit: Id.extend({ parents: nodesOf(Id) }) })),
      forcePushes: nodesOf(z.object({ beforeCommit: CommitNode.nullable() })),
    }),
  }),
  mayFail: ["statusCheckRollup", "checkSuites"],
};

const Comparison = z.object({
  merge_base_commit: z.object({ sha: z.string() }),
  files: z.array(z.object({ filename: z.string(), previous_filename: z.string().optional() })).optional(),
});

export function createCi(client: Client): Ci {
  return {
    history: (pull) => readHistory(client, pull),
    checks: (commit) => wholeChecks(client, commit),
    async divergence({ head, baseCommit }, matters) {
      const comparison = await client
        .get(COMPARE, { basehead: `${head}...${baseCommit}`, per_page: 1 }, Comparison)
        .catch(onStatus(TOO_LARGE, () => undefined));
      if (!comparison) return { mergeBase: undefined, isBehind: true };
      const { merge_base_commit, files } = comparison;
      const mergeBase = merge_base_commit.sha;
      const mayMatter =
        !files ||
        files.length >= COMPARED_FILES ||
        files.some(
          ({ filename, previous_filename = filename }) => matters(filename) || matters(previous_filename),
        );
      return { mergeBase, isBehind: mergeBase !== baseCommit && mayMatter };
    },
    parents: async (commit) => (await readCommit(client, commit)).parents,
  };
}

async function wholeChecks(
  client: Client,
  commit: string,
  node?: CommitNode,
  faults?: GraphqlFault[],
): Promise<Check[]> {
  const checks = await readChecks(client, commit, node, faults);
  if (Array.isArray(checks)) return checks;
  throw new ServiceError({ message: `${checks.problem} ${checks.cure}`, transient: false });
}

async function readHistory(client: Client, pull: PullRequest): Promise<CiHistory> {
  const { data, faults } = await queryRepository(client, {
    ...HISTORY,
    what: `the query for the checks around ${client.slug}#${pull.number}`,
    variables: { number: pull.number, base: pull.base, tip: pull.baseCommit },
  });
  const { target, merged, pullRequest } = data;
  const checksOn = async (commits: CommitNode[]) => {
    const lists: Check[][] = [];
    for (const commit of commits) lists.push(await wholeChecks(client, commit.oid, commit, faults));
    return lists;
  };
  const whenMerged: Check[][] = [];
  for (const { mergedAt, commits } of merged) {
    const checks = (await checksOn(commits)).flat();
    whenMerged.push(checks.filter(({ startedAt, updatedAt }) => (startedAt ?? updatedAt ?? "") < mergedAt));
  }
  const own = pullRequest.ancestry.map(({ commit }) => commit);
  const replaced = pullRequest.forcePushes.flatMap(({ beforeCommit }) => beforeCommit ?? []);
  return {
    earlierHeads: await checksOn(
      [...replaced, ...pullRequest.commits].filter(({ oid }) => oid !== pull.head),
    ),
    merged: whenMerged,
    target: (await checksOn(target.map(withFirstRuns))).map((checks) => checks.filter(isJobOrPush)),
    retargetedAt: pullRequest.retargeted ?? undefined,
    // After a push, the list is that of another head.
    holdsTip:
      own.at(-1)?.oid === pull.head &&
      own.some(({ parents }) => parents.some(({ oid }) => oid === pull.baseCommit)),
  };
}

/** A branch's tip gathers runs for every comment and schedule. Those for the push come first. */
function withFirstRuns({ checkSuites, ...commit }: CommitNode): CommitNode {
  const pageInfo = { hasNextPage: false, endCursor: null };
  return { ...commit, checkSuites: checkSuites && { ...checkSuites, pageInfo } };
}

const isJobOrPush = ({ job }: Check) => !job?.isWholeRun || job.workflow?.event.toLowerCase() === "push";
