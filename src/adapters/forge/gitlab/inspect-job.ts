import { z } from "zod";
import { SCHEDULED_JOB } from "../../../domain/own-job.ts";
import { unreadable } from "../http.ts";
import type { Access, SetupProblem } from "../inspection.ts";
import type { Client } from "./client.ts";

/** The reply holds each value too, which is never kept. */
const Variable = z.object({
  key: z.string(),
  protected: z.boolean(),
  masked: z.boolean(),
  environment_scope: z.string(),
});
const Schedule = z.object({ ref: z.string(), active: z.boolean() });

const NEEDED = ["GITLAB_TOKEN", "REEVE_STORE"];
const SECRET = /^(GITLAB_TOKEN|REEVE_STORE|(ANTHROPIC|OPENAI|GOOGLE_GENERATIVE_AI|REEVE_MODEL)_API_KEY)$/;
const { environment } = SCHEDULED_JOB;
const HOW_TO_SET = `Under Settings > CI/CD > Variables, make it protected and masked, for the environment ${environment} alone.`;

/** Whether a schedule starts Reeve's job, and whether that job alone gets its secrets. */
export async function inspectJob(
  client: Client,
  branch: string,
): Promise<Pick<Access, "lacks" | "warnings">> {
  const [lacks, warnings]: [SetupProblem[], SetupProblem[]] = [[], []];
  const schedules = await client.list("pipeline_schedules", Schedule).catch(unreadable);
  if (
    schedules?.some(({ ref, active }) => active && [branch, `refs/heads/${branch}`].includes(ref)) === false
  )
    lacks.push({
      problem: `no schedule on ${branch} starts it.`,
      cure: "Add one under Build > Pipeline schedules.",
    });
  const all = await client.list("variables", Variable).catch(unreadable);
  if (!all || !schedules) {
    const problem = "this token may not read its variables or schedules, so they were not checked.";
    warnings.push({ problem, cure: "Run this once with a Maintainer's token." });
  }
  if (!all) return { lacks, warnings };

  for (const key of new Set([...NEEDED, ...all.map((one) => one.key).filter((one) => SECRET.test(one))])) {
    const named = all.filter((one) => one.key === key);
    // The narrower scope wins. One for all environments is then some other job's.
    const [variable] = [environment, "*"].flatMap((scope) =>
      named.filter((one) => one.environment_scope === scope),
    );
    const note = (list: SetupProblem[], problem: string) => list.push({ problem, cure: HOW_TO_SET });
    if (!variable) {
      if (NEEDED.includes(key))
        note(warnings, `the project gives it no variable ${key}, so it fails unless a group does.`);
    } else if (!variable.protected)
      note(lacks, `${key} is not protected, so a merge request's pipeline can read it.`);
    else if (variable.environment_scope === "*")
      note(warnings, `every job on a protected branch gets ${key}, and so does the code that it runs.`);
    else if (!variable.masked) note(warnings, `${key} is not masked.`);
  }
  return { lacks, warnings };
}
