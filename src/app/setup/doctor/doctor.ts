import type { Address } from "../../../adapters/forge/address.ts";
import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { may } from "../../../policy/abilities.ts";
import type { Policy } from "../../../policy/schema.ts";
import { type ConfigOption, configuredPolicy } from "../../config.ts";
import { EXIT, type ExitCode, type Host } from "../../host.ts";
import { painter, printJson, printLines } from "../../output.ts";
import { repositoryAddress } from "../../target.ts";
import { findCi } from "./ci.ts";
import { checkJobToken } from "./job-token.ts";
import { checkModels } from "./model.ts";
import { Chart } from "./note.ts";
import { checkFiles, checkPolicy } from "./policy.ts";
import { needsUnnamedCi, obstaclesToMerging } from "./prospects.ts";
import { reportJson, reportText } from "./report.ts";
import { checkLabels, checkPause, checkProtection, checkToken } from "./repository.ts";
import { checkStore, checkSwap } from "./store.ts";
import { checkWorkflows } from "./workflow.ts";

type DoctorOptions = ConfigOption & { json?: boolean };

export async function doctor(
  host: Host,
  repository: string | undefined,
  options: DoctorOptions,
): Promise<ExitCode> {
  const chart = new Chart(host);
  // A repository that is named wrongly is wrong usage. With none to be found, the rest can still be checked.
  const locate = () => repositoryAddress(host, repository);
  const address = await (repository === undefined ? chart.attempt("token", locate) : locate());
  const forge = address && (await chart.attempt("token", () => forgeFromEnv(address, host.env)));

  const policy = await chart.attempt("policy", async () =>
    checkPolicy(chart, host, forge, await configuredPolicy(host, options)),
  );
  if (policy) await chart.attempt("policy", () => checkFiles(chart, host, forge, policy));
  await chart.attempt("model", () => checkModels(chart, host, policy));
  const usesRef = (await chart.attempt("store", () => checkStore(chart, host, forge))) ?? false;
  const canMerge = address && forge && (await checkRepository(chart, host, address, forge, policy, usesRef));

  const report = { notes: await chart.finished(), canMerge };
  if (options.json) printJson(host, reportJson(report));
  else printLines(host, reportText(report, painter(host)));
  return report.notes.some(({ state }) => state === "fault") ? EXIT.blocked : EXIT.clear;
}

/** Whether anything could merge with no person. Undefined if a fault hides the answer, or nothing shows it. */
async function checkRepository(
  chart: Chart,
  host: Host,
  address: Address,
  forge: Forge,
  policy: Policy | undefined,
  usesRef: boolean,
) {
  const inspection = await chart.attempt("token", () => address.site.driver.inspect(address, host.env));
  const access = inspection && (await chart.attempt("token", () => checkToken(chart, forge, inspection)));
  const isPaused = await chart.attempt("pause", () => checkPause(chart, forge));
  const hosting = await chart.attempt("workflow", () => checkWorkflows(chart, forge, inspection));
  if (usesRef || hosting?.ownJobs.length)
    await chart.attempt("store", () => checkSwap(chart, host, forge, usesRef));
  if (!policy) return undefined;
  await chart.attempt("labels", () => checkLabels(chart, forge, policy));
  const targets =
    inspection &&
    (await chart.attempt("protection", () => checkProtection(chart, forge, inspection, policy)));
  if (!access || !targets || !hosting || isPaused === undefined) return undefined;
  const ci = await chart.attempt("merging", () => findCi(forge, hosting));
  if (!ci) return undefined;

  const circumstances = {
    policy,
    appId: forge.appId,
    defaultBranch: forge.repository.defaultBranch,
    isPaused,
    hasModel: !chart.hasFault("model"),
    hasAccess: access.lacks.length === 0,
    ci,
    hasSoundWorkflow: !chart.hasFault("workflow"),
    hosting,
    mergeMethods: access.mergeMethods,
    targets,
  };
  const obstacles = obstaclesToMerging(circumstances);
  // Where Reeve is not meant to merge, what else would stop it is only worth knowing.
  for (const { problem, cure, isChoice } of obstacles) {
    chart.add(may(policy, "merge") && !isChoice ? "fault" : "warning", "merging", problem, cure);
  }
  const tokenAllows = await chart.attempt("merging", () =>
    checkJobToken(chart, host, forge, inspection, circumstances),
  );
  const isUnknown = ci === "unknown" && needsUnnamedCi(circumstances);
  if (isUnknown) {
    const message =
      "Whether CI reports on pull requests is unknown: no file sets it up, and no recent check shows it.";
    const cure =
      "Run this again once a pull request has its checks. If there is no CI, set `merge.noCi: true`.";
    chart.add("warning", "merging", message, cure);
  }
  if (obstacles.length > 0 || tokenAllows === false) return false;
  if (isUnknown || !tokenAllows || chart.hasFault("store")) return undefined;
  chart.ok("merging", "Nothing was found that keeps a good pull request from merging.");
  return true;
}
