import { latestStatuses } from "../protection.ts";
import { accessOf, type CheckRun, type Protection, type Repository, type Status } from "../state.ts";
import { actorNode, type Context, connection, forbidden, type Paging } from "./common.ts";

const statusNode = (status: Status) => ({
  __typename: "StatusContext",
  context: status.context,
  state: status.state.toUpperCase(),
  description: status.description,
  targetUrl: status.url,
  createdAt: status.createdAt,
  creator: actorNode(status.creator),
});

const runNode = ({ app, workflow, ...run }: CheckRun) => ({
  __typename: "CheckRun",
  databaseId: run.id,
  name: run.name,
  status: run.status.toUpperCase(),
  conclusion: run.conclusion?.toUpperCase() ?? null,
  title: run.title,
  detailsUrl: run.url,
  startedAt: run.status === "queued" ? null : run.createdAt,
  completedAt: run.status === "completed" ? run.createdAt : null,
  checkSuite: {
    id: btoa(JSON.stringify([run.commit, app.id, workflow])),
    app: { databaseId: app.id, slug: app.slug },
    workflowRun: workflow
      ? {
          databaseId: workflow.runId ?? run.id,
          event: workflow.event,
          file: workflow.path ? { path: workflow.path } : null,
          workflow: { id: btoa(workflow.path ?? workflow.name), name: workflow.name },
        }
      : null,
  },
});

export function commitNode(repository: Repository, oid: string) {
  return {
    __typename: "Commit",
    oid,
    // The rollup keeps every attempt of a check run, and is null when nothing has reported.
    statusCheckRollup() {
      const runs = repository.runs.filter(({ commit }) => commit === oid);
      const nodes = [...runs.map(runNode), ...latestStatuses(repository, oid).map(statusNode)];
      return nodes.length > 0
        ? { contexts: (paging: Paging) => connection(nodes, paging, (node) => node) }
        : null;
    },
  };
}

function ruleNodes({ ruleset }: Protection) {
  if (!ruleset) return [];
  const requiredStatusChecks = ruleset.map(({ context, integrationId = null }) => ({
    context,
    integrationId,
  }));
  return [
    { type: "DELETION", parameters: null },
    {
      type: "REQUIRED_STATUS_CHECKS",
      parameters: { __typename: "RequiredStatusChecksParameters", requiredStatusChecks },
    },
  ];
}

export function refNode({ caller }: Context, repository: Repository, name: string) {
  const tip = repository.branches.get(name);
  if (!tip) return null;
  const protection = repository.protections.get(name) ?? {};
  const { checks = [], approvals } = protection;
  const isClassic = checks.length > 0 || approvals !== undefined;
  const isAdmin = accessOf(repository, caller.user) === "admin";
  return {
    name,
    target: commitNode(repository, tip.sha),
    rules: (paging: Paging) => connection(ruleNodes(protection), paging, (node) => node),
    // Only what is enforced on the caller, and admins are exempt.
    refUpdateRule: isClassic ? { requiredStatusCheckContexts: isAdmin ? [] : checks } : null,
    branchProtectionRule() {
      if (!isClassic) return null;
      if (!isAdmin) throw forbidden();
      const requiredStatusChecks = checks.map((context) => ({ context, app: null }));
      return { requiresStatusChecks: checks.length > 0, requiredStatusChecks };
    },
  };
}
