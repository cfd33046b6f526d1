import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { ARCHIVED, type Inspection, methodsAllowed, type SetupProblem } from "../inspection.ts";
import { readBranchRules } from "./branch-rules.ts";
import { Client } from "./client.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { onStatus } from "./failure.ts";
import { appRights, checkRights, type Rights } from "./permissions.ts";
import { queryRepository } from "./query.ts";

const Name = z.object({ name: z.string() }).transform(({ name }) => name);
const SecretName = Name.transform((name) => name.toUpperCase());
const QUEUE = {
  what: "the query for the merge queue",
  declares: "$branch: String!",
  fields: "mergeQueue(branch: $branch) { id }",
  schema: z.object({ mergeQueue: z.object({}).nullable() }),
  mayFail: ["mergeQueue"],
};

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
      const { lacks, warnings } = app
        ? appRights(app.permissions, settings.owner.type === "Organization")
        : await tokenRights(client, settings, scopes);
      const mergeMethods = methodsAllowed({
        squash: settings.allow_squash_merge,
        merge: settings.allow_merge_commit,
        rebase: settings.allow_rebase_merge,
      });
      return { lacks: settings.archived ? [ARCHIVED, ...lacks] : lacks, warnings, mergeMethods };
    },
    branches: () => client.list(`${REPOSITORY}/branches`, {}, Name),
    requirements: (branch) => readBranchRules(client, branch),
    actions: inspectActions(client),
  };
}

async function tokenRights(
  client: Client,
  settings: Settings,
  scopes: string[] | undefined,
): Promise<Rights> {
  const lacks: SetupProblem[] = [];
  if (settings.permissions?.push === false) {
    lacks.push({ problem: "The token's account cannot write here.", cure: "Give the account write access." });
  }
  if (scopes) {
    if (!scopes.includes("repo") && (settings.private || !scopes.includes("public_repo"))) {
      lacks.push({ problem: "The token lacks the scope repo.", cure: "Add it in the token's settings." });
    }
    return { lacks, warnings: [] };
  }
  const checks = await checkRights(client, settings.default_branch);
  const warning = {
    problem: "GitHub does not tell what this kind of token may write.",
    cure: "See that it has write on contents, pull requests, issues and commit statuses.",
  };
  return { lacks: [...lacks, ...checks.lacks], warnings: [...checks.warnings, warning] };
}

function inspectActions(client: Client): NonNullable<Inspection["actions"]> {
  const list = (path: string, parameters = {}) =>
    client.list(`/repos/{owner}/{repo}/${path}`, parameters, SecretName, "secrets");
  // A user's repository has no organization, and an environment is made when a job first names it.
  const none = onStatus([404, 422], () => []);

  async function secretNames(environment: string | undefined) {
    return new Set([
      ...(await list("actions/secrets")),
      ...(await list("actions/organization-secrets").catch(none)),
      ...(environment ? await list("environments/{environment}/secrets", { environment }).catch(none) : []),
    ]);
  }

  /** Only GraphQL tells of a queue that classic protection sets up. */
  async function hasQueue(branch: string) {
    try {
      return (await queryRepository(client, { ...QUEUE, variables: { branch } })).data.mergeQueue !== null;
    } catch (error) {
      if (error instanceof ServiceError && error.message.includes("'mergeQueue' doesn't exist")) return false;
      throw error;
    }
  }

  return {
    secretNames: (environment) => secretNames(environment).catch(onStatus([403, 404], () => undefined)),
    mergeRules: async (branch) => ({
      hasQueue: await hasQueue(branch),
      mustBeUpToDate: (await readBranchRules(client, branch)).isStrict,
    }),
  };
}
