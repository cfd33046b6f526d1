import type { Address } from "../../../adapters/forge/address.ts";
import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { may } from "../../../policy/abilities.ts";
import type { Policy } from "../../../policy/schema.ts";
import { type ConfigOption, configuredPolicy } from "../../config.ts";
import type { Host } from "../../host.ts";
import { repositoryAddress } from "../../target.ts";
import { Checklist, type Note } from "./checklist.ts";
import { findCi } from "./ci.ts";
import { checkJobToken } from "./job-token.ts";
import { mergeProblems, needsUnnamedCi } from "./merging.ts";
import { checkModels } from "./model.ts";
import { checkFiles, checkPolicy } from "./policy.ts";
import { checkLabels, checkMethod, checkPause, checkProtection, checkToken } from "./repository.ts";
import { checkRoom, checkStore, checkSwap } from "./store.ts";
import { checkTrain } from "./train.ts";
import { checkWorkflows } from "./workflow.ts";

export type DoctorReport = { healthy: boolean; canMerge: boolean | null; checks: Note[] };

export async function doctor(
  host: Host,
  repository: string | undefined,
  options: ConfigOption,
): Promise<DoctorReport> {
  const list = new Checklist(host);
  // A repository that is named wrongly is wrong usage. With none to be found, the rest can still be checked.
  const locate = () => repositoryAddress(host, repository);
  const address = await (repository === undefined ? list.attempt("token", locate) : locate());
  const forge = address && (await list.attempt("token", () => forgeFromEnv(address, host.env)));

  const policy = await list.attempt("policy", async (notes) =>
    checkPolicy(notes, host, forge, await configuredPolicy(host, options)),
  );
  if (policy) await list.attempt("policy", (notes) => checkFiles(notes, host, forge, policy));
  await list.attempt("model", (notes) => checkModels(notes, host, policy));
  const usesRef = (await list.attempt("store", (notes) => checkStore(notes, host, forge))) ?? false;
  const canMerge = address && forge && (await checkRepository(list, host, address, forge, policy, usesRef));

  const checks = await list.finished();
  return { healthy: checks.every(({ state }) => state !== "fault"), canMerge: canMerge ?? null, checks };
}

/** Whether anything could merge with no person. Undefined if a fault hides the answer, or nothing shows it. */
async function checkRepository(
  list: Checklist,
  host: Host,
  address: Address,
  forge: Forge,
  policy: Policy | undefined,
  usesRef: boolean,
) {
  const inspection = await list.attempt("token", () => address.site.driver.inspect(address, host.env));
  const access = inspection && (await list.attempt("token", (notes) => checkToken(notes, forge, inspection)));
  const isPaused = await list.attempt("pause", (notes) => checkPause(notes, forge));
  const workflows = await list.attempt("workflow", (notes) => checkWorkflows(notes, forge, inspection));
  if (usesRef || workflows?.ownJobs.length) {
    await list.attempt("store", (notes) => checkRoom(notes, forge));
    await list.attempt("store", (notes) => checkSwap(notes, host, forge, usesRef));
  }
  if (!policy) return undefined;
  await list.attempt("labels", (notes) => checkLabels(notes, forge, policy));
  const targets =
    inspection &&
    (await list.attempt("protection", (notes) =>
      checkProtection(notes, list.on("policy"), forge, inspection, policy),
    ));
  if (!access || !targets || !workflows || isPaused === undefined) return undefined;
  const ci = await list.attempt("merging", () => findCi(forge, workflows));
  if (!ci) return undefined;

  const facts = {
    policy,
    appId: forge.appId,
    defaultBranch: forge.repository.defaultBranch,
    isPaused,
    hasModel: !list.hasFault("model"),
    hasAccess: access.lacks.length === 0,
    ci,
    hasSoundWorkflow: !list.hasFault("workflow"),
    workflows,
    mergeMethods: access.mergeMethods,
    targets,
  };
  const merging = list.on("merging");
  checkMethod(merging, access, policy);
  const problems = mergeProblems(facts);
  // Where Reeve is not meant to merge, what else would stop it is only worth knowing.
  for (const { problem, cure, isChoice } of problems) {
    merging[may(policy, "merge") && !isChoice ? "fault" : "warning"](problem, cure);
  }
  const tokenAllows = await list.attempt("merging", (notes) =>
    checkJobToken(notes, host, forge, inspection, facts),
  );
  if (policy.merge.train && inspection) {
    const branches = targets.map(({ branch }) => branch);
    await list.attempt("merging", (notes) =>
      checkTrain(notes, { host, forge, inspection, policy }, branches),
    );
  }
  const isUnknown = ci === "unknown" && needsUnnamedCi(facts);
  if (isUnknown) {
    const message =
      "Whether CI reports on pull requests is unknown: no file sets it up, and no recent check shows it.";
    const cure =
      "Run this again once a pull request has its checks. If there is no CI, set `merge.noCi: true`.";
    merging.warning(message, cure);
  }
  if (problems.length > 0 || tokenAllows === false) return false;
  if (isUnknown || !tokenAllows || list.hasFault("store") || list.hasFault("merging")) return undefined;
  merging.ok("Nothing was found that keeps a good pull request from merging.");
  return true;
}
