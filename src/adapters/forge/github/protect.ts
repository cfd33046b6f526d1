import type { RequiredCheck } from "../../../domain/pull.ts";
import type { Outcome, Protection, ProtectionPlan } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { describeCheck, readBranchRules } from "./branch-rules.ts";
import type { Client } from "./client.ts";
import { type GitHubError, outcomeOf } from "./failure.ts";

const ADMIN_ROLE = 5;

/** A ruleset of its own adds to whatever protects the branch, so nothing that exists is rewritten. */
export function createProtection(client: Client, appId: string | undefined): Protection {
  const wanted = (name: string): RequiredCheck => ({ name, ...(appId && { appId }) });
  return {
    plan: (branch, name) => plan(client, branch, wanted(name)),
    async require(branch, name) {
      const check = wanted(name);
      if ((await plan(client, branch, check)).changes.length === 0) return DONE;
      const write = client.write("POST /repos/{owner}/{repo}/rulesets", rulesetFor(branch, check));
      return outcomeOf(write, [403, 404, 422], (error) => refusalOf(error, check));
    },
  };
}

async function plan(client: Client, branch: string, check: RequiredCheck): Promise<ProtectionPlan> {
  const { checks, present } = await readBranchRules(client, branch);
  const namesakes = checks.filter(({ name }) => name === check.name);
  const isRequired = namesakes.some(({ appId }) => !check.appId || appId === check.appId);
  const changes = [
    `A new ruleset, "${rulesetFor(branch, check).name}", requires ${describeCheck(check)}.`,
    "GitHub then refuses a direct push too, unless its commit has passed that check.",
    "Admins may bypass the new ruleset. Reeve never does.",
  ];
  const warnings = namesakes
    .filter(({ appId }) => appId && appId !== check.appId)
    .map(
      (other) => `A rule requires ${describeCheck(other)}. Unless Reeve runs as that App, nothing can merge.`,
    );
  return { present, changes: isRequired ? [] : changes, warnings };
}

function rulesetFor(branch: string, { name, appId }: RequiredCheck) {
  const required = { context: name, ...(appId && { integration_id: Number(appId) }) };
  return {
    // Names are unique, and one that was made on a token stays when Reeve becomes an App.
    name: `Reeve${appId ? ` (App ${appId})` : ""} on ${branch}`,
    target: "branch",
    enforcement: "active",
    bypass_actors: [{ actor_type: "RepositoryRole", actor_id: ADMIN_ROLE, bypass_mode: "always" }],
    conditions: { ref_name: { include: [`refs/heads/${branch}`], exclude: [] } },
    rules: [
      {
        type: "required_status_checks",
        parameters: { required_status_checks: [required], strict_required_status_checks_policy: false },
      },
    ],
  };
}

function refusalOf({ status, said }: GitHubError, check: RequiredCheck): Outcome {
  const byHand = `require ${describeCheck(check)} by hand, under Settings > Rules`;
  const grant = check.appId
    ? "Give the App the Administration permission (write) for this one command"
    : "Use the token of a repository admin, with the Administration permission (write)";
  const lacksRights = status !== 422 && !/upgrade/i.test(said);
  const cure = lacksRights ? `${grant}, or ${byHand}` : `See to that, or ${byHand}`;
  return notDone(`GitHub refused the ruleset: ${said}. ${cure}.`);
}
