import type { Forge } from "../../adapters/forge/port.ts";
import type { Store } from "../../adapters/store/port.ts";
import { ServiceError, UsageError } from "../../domain/errors.ts";
import type { PullRequest } from "../../domain/pull.ts";
import { RepoContext } from "../../engine/repo-context.ts";
import { scratchStore } from "../../engine/scratch-store.ts";
import { authorTrust } from "../../pulls/observe.ts";
import { mayRun } from "../../pulls/proof.ts";
import type { ConfigOption } from "../config.ts";
import { dryRunStore } from "../dry-run-store.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";
import { readIfStored } from "../stores.ts";
import { settingsOf } from "../wiring.ts";

/** Decides as the loop would whether a pull request's code may run, and says so if not. It stores nothing. */
export async function mayRunPull(
  host: Host,
  forge: Forge,
  pull: PullRequest,
  options: ConfigOption,
): Promise<boolean> {
  const decide = async (store: Store) => {
    const repo = await RepoContext.open({
      ...(await settingsOf(host, { ...options, onlyReads: true })),
      forge,
      store,
    });
    const author = {
      authorPermission: await repo.permission(pull.author),
      trust: await authorTrust(repo, pull),
    };
    return !repo.setup.fault && mayRun({ pull, ...author }, repo.setup.policy, forge.repository);
  };
  try {
    const stored = await readIfStored(host, forge, (store) =>
      decide(dryRunStore(store, { prefersLive: true })),
    );
    if (stored ?? (await decide(scratchStore()))) return true;
    progress(host, "No test is run: its author is not admitted, or it comes from someone else's fork.");
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof ServiceError)) throw error;
    progress(
      host,
      `No test is run, since its author could not be looked up: ${await maskFor(host)(error.message)}`,
    );
  }
  return false;
}
