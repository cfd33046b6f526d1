import type { Forge } from "../adapters/forge/port.ts";
import { modelFromEnv, modelsFromEnv } from "../adapters/model/from-env.ts";
import { proofSandboxFromEnv, sandboxFromEnv } from "../adapters/sandbox/from-env.ts";
import { RepoContext, type Wiring } from "../engine/repo-context.ts";
import { additionsFrom } from "../policy/environment.ts";
import { type ConfigOption, configuredPolicy } from "./config.ts";
import { dryRunStore } from "./dry-run-store.ts";
import type { Host } from "./host.ts";
import { maskFor } from "./output.ts";
import { loadSetup } from "./repository-setup.ts";
import { withStores } from "./stores.ts";

/** It opens the repository's store, which may be its git ref. */
type Wire = (forge: Forge) => Promise<Wiring>;

type Options = ConfigOption & { dryRun?: boolean; onlyReads?: boolean; watch?: boolean };

/** Wires up the loop for the length of `work`. */
export async function withWiring<T>(
  host: Host,
  options: Options,
  work: (wire: Wire) => Promise<T>,
): Promise<T> {
  const settings = await settingsOf(host, options);
  const { dryRun } = settings;
  return withStores(host, { dryRun }, (storeOf) =>
    work(async (forge) => {
      const opened = await storeOf(forge);
      const store = dryRun ? dryRunStore(opened, { prefersLive: options.onlyReads }) : opened;
      return { ...settings, store, forge };
    }),
  );
}

/** One repository, for the length of `work`. `abilities` replace those of its policy. */
export function withRepo<T>(
  host: Host,
  forge: Forge,
  { abilities, ...options }: Options & Pick<Wiring, "abilities">,
  work: (repo: RepoContext) => Promise<T>,
): Promise<T> {
  return withWiring(host, options, async (wire) =>
    work(await RepoContext.open({ ...(await wire(forge)), abilities })),
  );
}

/** Checks the operator's settings, and gives the part of the wiring that all repositories share. */
export async function settingsOf(host: Host, options: Options): Promise<Omit<Wiring, "store" | "forge">> {
  return {
    models: modelsFromEnv(host.env),
    issueModel: modelFromEnv(host.env, "REEVE_ISSUE_MODEL"),
    sandbox: sandboxFromEnv(host.env),
    proofSandbox: proofSandboxFromEnv(host.env),
    mask: maskFor(host),
    now: host.now,
    loadSetup,
    policyOverride: await configuredPolicy(host, options),
    additions: additionsFrom(host.env),
    isWatching: options.watch ?? false,
    dryRun: Boolean(options.dryRun || options.onlyReads),
  };
}
