import { z } from "zod";
import { ARCHIVED, type Inspection, methodsAllowed, type SetupProblem } from "../inspection.ts";
import { branchPath } from "./client.ts";
import { connect, type GiteaAddress } from "./open.ts";
import { Branch, requiredContexts, ruleOf } from "./protection.ts";
import { lacksScope } from "./replies.ts";

const Settings = z.object({
  archived: z.boolean(),
  permissions: z.object({ admin: z.boolean() }),
  allow_squash_merge: z.boolean(),
  allow_merge_commits: z.boolean(),
  allow_rebase: z.boolean(),
});

/** Each scope that Reeve needs, with a read that Gitea refuses without it. Opening took the other two. */
const PROBES = { "write:issue": "labels?limit=1", "read:organization": "/user/orgs?limit=1" };

const SCOPES_UNKNOWN: SetupProblem = {
  problem: "Gitea does not tell whether a token's scopes are for reading or writing.",
  cure: "See that it has write:repository and write:issue.",
};

const NO_ADMIN: SetupProblem = {
  problem: "The token's account is no admin here, so Gitea does not tell it who has write access.",
  cure: "Make it an administrator, under Settings > Collaborators.",
};

export async function inspectGitea(address: GiteaAddress): Promise<Inspection> {
  const { client } = await connect(address);
  return {
    async access() {
      const settings = await client.get("", Settings);
      const lacks = [
        ...(settings.archived ? [ARCHIVED] : []),
        ...(settings.permissions.admin ? [] : [NO_ADMIN]),
      ];
      for (const [scope, path] of Object.entries(PROBES)) {
        if (!lacksScope(await client.read(path))) continue;
        lacks.push({
          problem: `The token lacks the scope ${scope}.`,
          cure: "Make a new one under Settings > Applications.",
        });
      }
      const mergeMethods = methodsAllowed({
        squash: settings.allow_squash_merge,
        merge: settings.allow_merge_commits,
        rebase: settings.allow_rebase,
      });
      return { lacks, warnings: [SCOPES_UNKNOWN], mergeMethods };
    },
    branches: async () =>
      (await client.list("branches", z.object({ name: z.string() }))).map(({ name }) => name),
    async requirements(name) {
      const branch = await client.get(branchPath(name), Branch);
      return {
        checks: requiredContexts(branch).map((name) => ({ name })),
        approvals: branch.required_approvals,
        ...((await ruleOf(client, branch))?.block_on_outdated_branch && { isStrict: true }),
      };
    },
  };
}
