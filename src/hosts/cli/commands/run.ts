import type { Address } from "../../../adapters/forge/address.ts";
import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import { modelFromEnv } from "../../../adapters/model/from-env.ts";
import type { ConfigOption } from "../../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { progress } from "../../../app/output.ts";
import { repositoryAddress } from "../../../app/target.ts";
import { FIX_VIEW } from "../../../app/views/fix.ts";
import { ISSUE_VIEW, PULL_VIEW } from "../../../app/views/report.ts";
import { HOW_TO_ADD_A_MODEL } from "../../../app/views/review.ts";
import { type Wire, withWiring } from "../../../app/wiring.ts";
import { UsageError } from "../../../domain/errors.ts";
import { RepoContext } from "../../../engine/repo-context.ts";
import { fixLane } from "../../../fixes/lane.ts";
import { issueLane } from "../../../issues/lane.ts";
import { pullLane } from "../../../pulls/lane.ts";
import { Poller, type Watched } from "../poller.ts";

export type RunOptions = ConfigOption & {
  watch?: boolean;
  interval: number;
  dryRun?: boolean;
  json?: boolean;
};

type Polled = { poll(): Promise<ExitCode> };

export async function run(host: Host, repositories: string[], options: RunOptions): Promise<ExitCode> {
  const addresses = await Promise.all(repositories.map((repository) => repositoryAddress(host, repository)));
  return withWiring(host, options, async (wire) => {
    if (!modelFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);
    const setting = {
      host,
      json: options.json ?? false,
      isWatching: options.watch ?? false,
      stop: host.stopSignal(),
    };
    const watched = addresses.map((address) => watching(host, address, wire, options));
    const pulls = watched.map((one) => new Poller(setting, one, pullLane, PULL_VIEW));
    const issues = watched.map((one) => new Poller(setting, one, issueLane, ISSUE_VIEW));
    const fixes = watched.map((one) => new Poller(setting, one, fixLane, FIX_VIEW));
    if (!options.watch) return pollAll([...pulls, ...issues, ...fixes]);

    // Waiting mends an outage, but not a wrong name or a missing token.
    const opened = await Promise.allSettled(watched.map((one) => one.repo()));
    const [first] = opened;
    if (
      first?.status === "rejected" &&
      opened.every((one) => one.status === "rejected" && one.reason instanceof UsageError)
    )
      throw first.reason;
    // Each kind has a loop of its own, so that a long review or fix keeps no reply waiting.
    await Promise.all(
      [pulls, issues, fixes].map((pollers) => keepPolling(host, pollers, options.interval, setting.stop)),
    );
    return EXIT.clear;
  });
}

async function pollAll(pollers: Polled[]): Promise<ExitCode> {
  let worst: ExitCode = EXIT.clear;
  for (const poller of pollers) {
    const exitCode = await poller.poll();
    if (exitCode > worst) worst = exitCode;
  }
  return worst;
}

async function keepPolling(host: Host, pollers: Polled[], seconds: number, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const started = host.now().getTime();
    await pollAll(pollers);
    await host.sleep(Math.max(0, started + seconds * 1000 - host.now().getTime()), stop);
  }
}

function watching(host: Host, address: Address, wire: Wire, options: RunOptions): Watched {
  const slug = `${address.owner}/${address.name}`;
  let opened: RepoContext | undefined;
  const repo = async () => {
    if (opened) {
      if (options.watch) {
        await opened.wiring.store.flush?.();
        await opened.reload();
      }
      return opened;
    }
    opened = await RepoContext.open(await wire(await forgeFromEnv(address, host.env)));
    const { policy, fault } = opened.setup;
    if (!fault) progress(host, `${slug}: ${policy.mode} mode${options.dryRun ? ", dry run" : ""}`);
    return opened;
  };
  return { slug, repo, notBefore: 0, lastFault: "" };
}
