import { z } from "zod";
import { CI_HISTORY_LENGTH } from "../../../domain/pull.ts";
import type { Access, SetupProblem } from "../inspection.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { readChecks } from "./rollup.ts";

export type Rights = Pick<Access, "lacks" | "warnings">;

/** What the App's manifest asks for. Those with a `without` are needed only for what that says. */
const APP_NEEDS: { name: string; level: "read" | "write"; without?: string }[] = [
  { name: "contents", level: "write" },
  { name: "pull_requests", level: "write" },
  { name: "issues", level: "write" },
  { name: "checks", level: "write" },
  { name: "statuses", level: "read" },
  { name: "metadata", level: "read" },
  {
    name: "actions",
    level: "read",
    without: "on a private repository a workflow's failed run holds a merge even after a later run passed",
  },
  { name: "merge_queues", level: "write", without: "GitHub may refuse it a merge queue" },
  { name: "members", level: "read", without: "an organisation's teams approve nothing as code owners" },
];

export const APP_PERMISSIONS = Object.fromEntries(APP_NEEDS.map(({ name, level }) => [name, level]));

export function appRights(granted: Record<string, string>, isOrganisation: boolean): Rights {
  // An installation on a personal account is never shown to hold an organisation's permission.
  const held: typeof granted = { metadata: "read", ...(!isOrganisation && { members: "read" }), ...granted };
  const rights: Rights = { lacks: [], warnings: [] };
  for (const { name, level, without } of APP_NEEDS) {
    if ([level, "write"].includes(held[name] ?? "")) continue;
    rights[without ? "warnings" : "lacks"].push({
      problem: `The App lacks the permission ${name}: ${level}${without ? `, so ${without}` : ""}.`,
      cure: "Add it in the App's settings, and accept the change on the installation's page.",
    });
  }
  return rights;
}

const Head = z.object({ head: z.object({ sha: z.string() }) }).transform(({ head }) => head.sha);

/** What a token with no scopes can see of CI, tried on the default branch and the latest pull requests. */
export async function checkRights(client: Client, branch: string): Promise<Rights> {
  const mayRead = (path: string, parameters: object = {}) =>
    client.get(`/repos/{owner}/{repo}/${path}`, { ...parameters, per_page: 1 }, z.unknown()).then(
      () => true,
      onStatus([403, 404], () => false),
    );
  const lacking = (what: string): SetupProblem => ({
    problem: `The token cannot read ${what}, so Reeve cannot tell that CI passed.`,
    cure: `Give it the permission to read ${what}.`,
  });
  const lacks = (await mayRead("commits/{ref}/status", { ref: branch })) ? [] : [lacking("Commit statuses")];
  if (await mayRead("commits/{ref}/check-runs", { ref: branch })) return { lacks, warnings: [] };
  if (!(await mayRead("actions/runs"))) lacks.push(lacking("Actions"));
  if (lacks.length > 0) return { lacks, warnings: [] };

  const latest = { state: "all", per_page: CI_HISTORY_LENGTH };
  for (const head of await client.get("/repos/{owner}/{repo}/pulls", latest, z.array(Head))) {
    const checks = await readChecks(client, head);
    if (!Array.isArray(checks)) return { lacks: [checks], warnings: [] };
  }
  const warning = {
    problem: "The token cannot read check runs, so Reeve reads the jobs of Actions and commit statuses.",
    cure: "A check run of any other App will hold the merge. If you have such, use a GitHub App or a classic token.",
  };
  return { lacks, warnings: [warning] };
}
