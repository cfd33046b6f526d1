import { z } from "zod";
import { unreadable } from "../http.ts";
import { type Access, ARCHIVED, type Inspection, type SetupProblem } from "../inspection.ts";
import type { Client } from "./client.ts";
import { connect, type GitLabAddress } from "./connect.ts";
import { inspectJob } from "./inspect-job.ts";
import { DEVELOPER, MAINTAINER, Member } from "./people.ts";
import { Id } from "./schemas.ts";
import { hasTrain, MergeSettings, mustBeUpToDate } from "./settings.ts";

const Project = MergeSettings.extend({
  archived: z.boolean().nullish(),
  merge_requests_access_level: z.string().nullish(),
  builds_access_level: z.string().nullish(),
  /** Only paid tiers have this field, and only they have approval rules. */
  merge_pipelines_enabled: z.boolean().nullish(),
});
type Project = z.infer<typeof Project>;

const Token = z.object({ scopes: z.array(z.string()), expires_at: z.string().nullish() });

const Grant = z.object({ access_level: z.int().nullish(), user_id: Id.nullish(), group_id: Id.nullish() });
const Protected = z.object({ name: z.string(), merge_access_levels: z.array(Grant) });

const ApprovalRule = z.object({
  approvals_required: z.int(),
  protected_branches: z.array(z.object({ name: z.string() })).default([]),
});

const GIVE_ROLE =
  "Give its account the role Maintainer. A project or group token gets its role when it is made.";

const when = (holds: boolean | null | undefined, problem: string, cure: string): SetupProblem[] =>
  holds ? [{ problem, cure }] : [];

export async function inspectGitLab(address: GitLabAddress): Promise<Inspection> {
  const { client, self, repository } = await connect(address);
  const project = await client.get("", Project);
  const level = (await client.find(`members/all/${self.id}`, Member))?.level ?? 0;
  return {
    access: () => accessOf(client, project, level),
    branches: async () =>
      (await client.list("repository/branches", z.object({ name: z.string() }))).map(({ name }) => name),
    async requirements(branch) {
      const rules = await client.list("protected_branches", Protected).catch(unreadable);
      const matching = rules?.filter(({ name }) => covers(name, branch)) ?? [];
      // The most permissive rule applies. Who is in a group is not looked up.
      const mayMerge = matching
        .flatMap((rule) => rule.merge_access_levels)
        .some(({ access_level: least, user_id, group_id }) =>
          user_id ? user_id === self.id : group_id || (least && level >= least),
        );
      return {
        checks: [],
        approvals: project.merge_pipelines_enabled === undefined ? 0 : await approvalsFor(client, branch),
        isStrict: mustBeUpToDate(project),
        hasQueue: hasTrain(project),
        needsPipeline: project.only_allow_merge_if_pipeline_succeeds,
        isUnprotected: rules && matching.length === 0,
        barsReeve: matching.length > 0 && !mayMerge,
      };
    },
    scheduledJob: () => inspectJob(client, repository.defaultBranch),
  };
}

/** In a rule's name, `*` stands for anything. */
function covers(rule: string, branch: string): boolean {
  const parts = rule.split("*").map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(branch);
}

/** One person's approval can meet several rules. */
async function approvalsFor(client: Client, branch: string): Promise<number | undefined> {
  const rules = await client.list("approval_rules", ApprovalRule).catch(unreadable);
  const counts = rules
    ?.filter(
      ({ protected_branches: only }) => only.length === 0 || only.some(({ name }) => covers(name, branch)),
    )
    .map((rule) => rule.approvals_required);
  return counts && Math.max(0, ...counts);
}

async function accessOf(client: Client, project: Project, level: number): Promise<Access> {
  // An OAuth token has no such page.
  const token = await client.find("/personal_access_tokens/self", Token).catch(unreadable);
  const turnOn = "Turn them on under Settings > General > Visibility.";
  return {
    lacks: [
      ...(project.archived ? [ARCHIVED] : []),
      ...when(
        token && !token.scopes.includes("api"),
        "The token lacks the scope api.",
        "Make a new one with it.",
      ),
      ...when(
        level < DEVELOPER,
        "The token's role is below Developer, so it cannot publish a verdict.",
        GIVE_ROLE,
      ),
      ...when(project.merge_requests_access_level === "disabled", "Merge requests are turned off.", turnOn),
    ],
    warnings: [
      ...when(!token, "GitLab does not tell this token's scopes.", "See that it has the scope api."),
      ...when(
        level >= DEVELOPER && level < MAINTAINER,
        "The token's role is Developer, which by default may not merge into a protected branch.",
        GIVE_ROLE,
      ),
      ...when(
        project.builds_access_level === "disabled",
        "Pipelines are turned off, so GitLab runs no CI and shows no verdict.",
        turnOn,
      ),
    ],
    expiresOn: token?.expires_at?.slice(0, 10),
    mergeMethods: undefined,
    insteadOf: insteadOf(project),
  };
}

/** Reeve can only ask for a squash or for none. The project decides the rest. */
function insteadOf({ squash_option: squash, merge_method }: Project): Access["insteadOf"] {
  if (squash === "always") return { merge: "squash", rebase: "squash" };
  const unsquashed = merge_method === "ff" ? "rebase" : "merge";
  return { merge: unsquashed, rebase: unsquashed, ...(squash === "never" && { squash: unsquashed }) };
}
