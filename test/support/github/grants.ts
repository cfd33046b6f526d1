import { type Context, FieldFault } from "./graphql/common.ts";

/**
 * What a credential other than a classic token may do. On a public repository it may also read
 * everything, so the fake plays a private one unless told otherwise.
 */
export type Grants = { permissions: Record<string, string>; isPublic?: boolean };

/** All that docs/setup.md asks for. GitHub has no Checks permission for such a token. */
export const FINE_GRAINED = {
  contents: "write",
  pull_requests: "write",
  issues: "write",
  statuses: "write",
  actions: "read",
  members: "read",
};

/** The permission that an operation id or a GraphQL field takes. The first match holds; the rest is metadata. */
const NEEDS: [RegExp, string][] = [
  [/^checks\//, "checks"],
  [/^repos\/(create-commit-status|get-combined-status-for-ref)$|^Commit\.statusCheckRollup$/, "statuses"],
  [/^actions\/list-(workflow-runs|jobs)|^actions\/re-run|^CheckSuite\.workflowRun$/, "actions"],
  [/^teams\//, "members"],
  [/^Mutation\.(en|de)queuePullRequest$/, "merge_queues"],
  [
    /^git\/|^pulls\/(get-)?merge|^Mutation\.(updateRefs|revertPullRequest|resolveReviewThread)$|^Repository\.object$/,
    "contents",
  ],
  [/^repos\/(compare|download|list-(commits|activities|branches)|get-branch$|merge$)/, "contents"],
  [/^reactions\/create-for-pull|^Mutation\.addReaction$/, "pull_requests"],
  [/^reactions\//, "issues"],
  [/^pulls\/|^Repository\.pullRequests?$/, "pull_requests"],
  [/^issues\/|^Repository\.issue$/, "issues"],
];

function allows({ grants, caller }: Context, permission: string, level: string): boolean {
  if (!grants || (level === "read" && grants.isPublic)) return true;
  // Only an App of its own can be given this one. Any other credential queues as one that may merge.
  const name = permission === "merge_queues" && !caller.installedOn ? "contents" : permission;
  return [level, "write"].includes(grants.permissions[name] ?? "");
}

export const refusalFor = ({ caller }: Context) =>
  `Resource not accessible by ${caller.app ? "integration" : "personal access token"}`;

/** As GitHub's header X-Accepted-GitHub-Permissions names it. */
export function lackedFor(context: Context, call: string, isWrite: boolean): string | undefined {
  const permission = NEEDS.find(([calls]) => calls.test(call))?.[1];
  const level = isWrite ? "write" : "read";
  return permission && !allows(context, permission, level) ? `${permission}=${level}` : undefined;
}

const UNLISTED_EVENTS = ["workflow_dispatch", "schedule", "issue_comment", "workflow_run"];
const isListed = (run) =>
  !UNLISTED_EVENTS.includes(run?.event) && !run?.file?.path.startsWith("dynamic/agents/");

/**
 * Without the Checks permission each check run is a null with an error, beside the statuses. The rollup
 * holds one for each job's last attempt in a run, and none for a run that no push or pull request started,
 * or that is one of GitHub's agents.
 */
export function shownNodes(context: Context, field: string, nodes) {
  if (allows(context, "checks", "read")) return nodes;
  const refused = () => new FieldFault("FORBIDDEN", refusalFor(context));
  if (field === "CheckSuiteConnection.nodes") return nodes.map(refused);
  if (field !== "StatusCheckRollupContextConnection.nodes") return nodes;
  const runs = nodes
    .filter(({ checkSuite }) => checkSuite && isListed(checkSuite().workflowRun))
    .map(({ checkSuite, name }) => `${checkSuite().id} ${name}`);
  return [...[...new Set(runs)].map(refused), ...nodes.filter(({ checkSuite }) => !checkSuite)];
}
