import { z } from "zod";
import { type Access, ARCHIVED, type Inspection, methodsAllowed, type Shortfall } from "../inspection.ts";
import { readBranchRules } from "./branch-rules.ts";
import { Client } from "./client.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { onStatus } from "./failure.ts";
import { inspectActions } from "./inspect-actions.ts";

const REPOSITORY = "/repos/{owner}/{repo}";
const APP_NEEDS = {
  contents: "write",
  pull_requests: "write",
  issues: "write",
  checks: "write",
  statuses: "read",
};

const Settings = z.object({
  private: z.boolean(),
  archived: z.boolean(),
  default_branch: z.string(),
  /** The account's, whatever the token is limited to. */
  permissions: z.object({ push: z.boolean() }).optional(),
  allow_squash_merge: z.boolean().optional(),
  allow_merge_commit: z.boolean().optional(),
  allow_rebase_merge: z.boolean().optional(),
});
type Settings = z.infer<typeof Settings>;
type Rights = Pick<Access, "lacks" | "untold">;

export async function inspectGitHub(options: GitHubOptions): Promise<Inspection> {
  // Only a classic token has scopes, and they come in a header of every reply.
  let scopes: string[] | undefined;
  const noting: typeof fetch = async (...request) => {
    const response = await (options.fetch ?? fetch)(...request);
    scopes ??= response.headers.get("x-oauth-scopes")?.split(/,\s*/);
    return response;
  };
  const { connection, authentication, app } = await connect({ ...options, fetch: noting });
  const client = new Client(connection, authentication);
  return {
    async access() {
      const settings = await client.get(REPOSITORY, {}, Settings);
      const { lacks, untold } = app
        ? appRights(app.permissions)
        : await tokenRights(client, settings, scopes);
      const mergeMethods = methodsAllowed({
        squash: settings.allow_squash_merge,
        merge: settings.allow_merge_commit,
        rebase: settings.allow_rebase_merge,
      });
      return { lacks: settings.archived ? [ARCHIVED, ...lacks] : lacks, untold, mergeMethods };
    },
    branches: () =>
      client.list(
        `${REPOSITORY}/branches`,
        {},
        z.object({ name: z.string() }).transform(({ name }) => name),
      ),
    demands: (branch) => readBranchRules(client, branch),
    actions: inspectActions(client),
  };
}

function appRights(granted: Record<string, string>): Rights {
  const lacks = Object.entries(APP_NEEDS)
    .filter(([name, level]) => ![level, "write"].includes(granted[name] ?? ""))
    .map(([name, level]) => ({
      problem: `The App lacks the permission ${name}: ${level}.`,
      cure: "Add it in the App's settings, and accept the change on the installation's page.",
    }));
  return { lacks, untold: [] };
}

async function tokenRights(
  client: Client,
  settings: Settings,
  scopes: string[] | undefined,
): Promise<Rights> {
  const lacks: Shortfall[] = [];
  if (settings.permissions?.push === false) {
    lacks.push({ problem: "The token's account cannot write here.", cure: "Give the account write access." });
  }
  if (scopes) {
    if (!scopes.includes("repo") && (settings.private || !scopes.includes("public_repo"))) {
      lacks.push({ problem: "The token lacks the scope repo.", cure: "Add it in the token's settings." });
    }
    return { lacks, untold: [] };
  }
  const unreadable = await client
    .get(`${REPOSITORY}/commits/{ref}/check-runs`, { ref: settings.default_branch, per_page: 1 }, z.unknown())
    .then(
      () => false,
      onStatus([403, 404], () => true),
    );
  if (unreadable) {
    lacks.push({
      problem: "The token cannot read check runs, so Reeve cannot tell that CI passed.",
      cure: "Use a GitHub App or a classic token. In a workflow, grant `checks: read`.",
    });
  }
  const untold = {
    problem: "GitHub does not tell what this kind of token may write.",
    cure: "See that it has write on contents, pull requests, issues and commit statuses.",
  };
  return { lacks, untold: [untold] };
}
