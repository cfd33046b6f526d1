import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Inspection } from "../inspection.ts";
import { readBranchRules } from "./branch-rules.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { queryRepository } from "./query.ts";

const Secrets = z
  .object({ secrets: z.array(z.object({ name: z.string() })) })
  .transform(({ secrets }) => secrets.map(({ name }) => name.toUpperCase()));

const QUEUE = {
  what: "the query for the merge queue",
  declares: "$branch: String!",
  fields: "mergeQueue(branch: $branch) { id }",
  schema: z.object({ mergeQueue: z.object({}).nullable() }),
  mayFail: ["mergeQueue"],
};

export function inspectActions(client: Client): NonNullable<Inspection["actions"]> {
  const list = (path: string, parameters = {}) =>
    client.pages(`/repos/{owner}/{repo}/${path}`, parameters, Secrets);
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
