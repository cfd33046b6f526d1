import type { Commit } from "../git.ts";
import { latestStatuses } from "../protection.ts";
import { accessOf, type CheckRun, type Protection, type Repository, type Status } from "../state.ts";
import { actorNode, type Context, connection, forbidden, type Paging } from "./common.ts";

const PASSING = ["success", "neutral", "skipped"];

const statusNode = (status: Status) => ({
  __typename: "StatusContext",
  context: status.context,
  state: status.state.toUpperCase(),
  description: status.description,
  targetUrl: status.url,
  createdAt: status.createdAt,
  creator: actorNode(status.creator),
});

const suiteIdOf = ({ commit, app, workflow }: CheckRun) => btoa(JSON.stringify([commit, app.id, workflow]));

/** Of the jobs of one name only the last attempt counts, unless the workflow says how its run ended. */
function suiteNode(runs: CheckRun[]) {
  const [first] = runs;
  const { app, workflow } = first;
  const ends = [...new Map(runs.map((run) => [run.name, run.conclusion])).values()];
  const worst = ends.includes(null) ? null : (ends.find((end) => !PASSING.includes(end)) ?? "success");
  const conclusion = workflow?.conclusion === undefined ? worst : workflow.conclusion;
  return {
    id: suiteIdOf(first),
    createdAt: first.createdAt,
    status: conclusion ? "COMPLETED" : "IN_PROGRESS",
    conclusion: conclusion?.toUpperCase() ?? null,
    app: { databaseId: app.id, slug: app.slug },
    workflowRun: workflow
      ? {
          databaseId: workflow.runId ?? first.id,
          event: workflow.event,
          file: workflow.path ? { path: workflow.path } : null,
          workflow: { id: btoa(workflow.path ?? workflow.name), name: workflow.name },
        }
      : null,
  };
}

const runNode = (run: CheckRun, suite: CheckRun[]) => ({
  __typename: "CheckRun",
  databaseId: run.id,
  name: run.name,
  status: run.status.toUpperCase(),
  conclusion: run.conclusion?.toUpperCase() ?? null,
  title: run.title,
  detailsUrl: run.url,
  startedAt: run.status === "queued" ? null : run.createdAt,
  completedAt: run.status === "completed" ? run.createdAt : null,
  checkSuite: () => suiteNode(suite),
});

export function commitNode(repository: Repository, commit: Commit) {
  const oid = commit.sha;
  const suitesOf = () => {
    const suites = new Map<string, CheckRun[]>();
    for (const run of repository.runs.filter((one) => one.commit === oid))
      suites.set(suiteIdOf(run), [...(suites.get(suiteIdOf(run)) ?? []), run]);
    return suites;
  };
  return {
    __typename: "Commit",
    oid,
    parents: (paging: Paging) =>
      connection(commit.parents, paging, (parent) => commitNode(repository, parent)),
    checkSuites: (paging: Paging) => connection([...suitesOf().values()], paging, suiteNode),
    // The rollup keeps every attempt of a check run, and is null when nothing has reported.
    statusCheckRollup() {
      const suites = suitesOf();
      const nodes = [
        ...repository.runs
          .filter((run) => run.commit === oid && !run.isJobless)
          .map((run) => runNode(run, suites.get(suiteIdOf(run)))),
        ...latestStatuses(repository, oid).map(statusNode),
      ];
      return nodes.length > 0
        ? { contexts: (paging: Paging) => connection(nodes, paging, (node) => node) }
        : null;
    },
  };
}

function ruleNodes({ ruleset, conversations }: Protection) {
  const parameters = {
    __typename: "PullRequestParameters",
    dismissStaleReviewsOnPush: false,
    requiredReviewThreadResolution: true,
  };
  const ofThreads = conversations === "ruleset" ? [{ type: "PULL_REQUEST", parameters }] : [];
  if (!ruleset) return ofThreads;
  const requiredStatusChecks = ruleset.map(({ context, integrationId = null }) => ({
    context,
    integrationId,
  }));
  return [
    ...ofThreads,
    { type: "DELETION", parameters: null },
    {
      type: "REQUIRED_STATUS_CHECKS",
      parameters: {
        __typename: "RequiredStatusChecksParameters",
        strictRequiredStatusChecksPolicy: false,
        requiredStatusChecks,
      },
    },
  ];
}

export function refNode({ caller }: Context, repository: Repository, name: string) {
  const tip = repository.branches.get(name);
  if (!tip) return null;
  const protection = repository.protections.get(name) ?? {};
  const { checks = [], approvals, dismissesApprovals = false } = protection;
  const requiresConversationResolution = protection.conversations === "classic";
  const isClassic = checks.length > 0 || approvals !== undefined || requiresConversationResolution;
  const isAdmin = accessOf(repository, caller.user) === "admin";
  return {
    name,
    target: commitNode(repository, tip),
    rules: (paging: Paging) => connection(ruleNodes(protection), paging, (node) => node),
    // Only what is enforced on the caller, and admins are exempt.
    refUpdateRule: isClassic
      ? {
          requiredStatusCheckContexts: isAdmin ? [] : checks,
          requiresConversationResolution: requiresConversationResolution && !isAdmin,
        }
      : null,
    branchProtectionRule() {
      if (!isClassic) return null;
      if (!isAdmin) throw forbidden();
      const requiredStatusChecks = checks.map((context) => ({ context, app: null }));
      return {
        dismissesStaleReviews: dismissesApprovals,
        requiresStrictStatusChecks: Boolean(protection.upToDate),
        requiresConversationResolution,
        requiresStatusChecks: checks.length > 0,
        requiredStatusChecks,
      };
    },
  };
}
