import { z } from "zod";
import { ARCHIVED, type Inspection, methodsAllowed, type Shortfall } from "../inspection.ts";
import { readBranchRules } from "./branch-rules.ts";
import { Client } from "./client.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { inspectActions } from "./inspect-actions.ts";
import { appRights, checkRights, type Rights } from "./permissions.ts";

const REPOSITORY = "/repos/{owner}/{repo}";

const Settings = z.object({
  owner: z.object({ type: z.string() }),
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
        ? appRights(app.permissions, settings.owner.type === "Organization")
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
  const checks = await checkRights(client, settings.default_branch);
  const untold = {
    problem: "GitHub does not tell what this kind of token may write.",
    cure: "See that it has write on contents, pull requests, issues and commit statuses.",
  };
  return { lacks: [...lacks, ...checks.lacks], untold: [...checks.untold, untold] };
}
