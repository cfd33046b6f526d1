import { abilityOf } from "../adapters/forge/port.ts";
import { ServiceError } from "../domain/errors.ts";
import { VERDICT_CHECK } from "../domain/own.ts";
import { slugOf } from "../domain/pull.ts";
import type { Host } from "./host.ts";
import { openRepository } from "./target.ts";

export async function setPause(host: Host, name: string | undefined, on: boolean) {
  const { pause, repository, merges } = await openRepository(host, name);
  const wasOn = await pause.isOn();
  await pause.set(on);
  return { slug: slugOf(repository), hasQueues: merges?.dequeue !== undefined, wasOn };
}

/** What it takes to make Reeve's verdict a required check of a branch. Nothing changes before `apply`. */
export async function planProtection(host: Host, name: string | undefined, given: string | undefined) {
  const forge = await openRepository(host, name);
  const { repository, appId } = forge;
  const protection = abilityOf(forge, "protection");
  const branch = given ?? repository.defaultBranch;
  const plan = await protection.plan(branch, VERDICT_CHECK);
  const advice = "Reeve is not an App here, so anyone with write access can set a check of that name.";
  const warnings = appId || plan.changes.length === 0 ? plan.warnings : [...plan.warnings, advice];
  return {
    plan: {
      repository: slugOf(repository),
      branch,
      check: VERDICT_CHECK,
      ...plan,
      warnings,
    },
    async apply() {
      const outcome = await protection.require(branch, VERDICT_CHECK);
      if (!outcome.done) throw new ServiceError({ message: outcome.refusal, transient: false });
    },
  };
}
