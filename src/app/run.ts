import { forgeFromEnv } from "../adapters/forge/from-env.ts";
import { modelFromEnv } from "../adapters/model/from-env.ts";
import { UsageError } from "../domain/errors.ts";
import { LEASE_LASTS } from "../engine/lease.ts";
import { fixHandler } from "../fixes/handler.ts";
import type { ConfigOption } from "./config.ts";
import { describeFault, exitCodeFor } from "./faults.ts";
import { HANDLERS } from "./handlers.ts";
import { EXIT, type ExitCode, type Host } from "./host.ts";
import { type LocalRun, nameOf, runOnce, watch } from "./local-run.ts";
import { progress } from "./output.ts";
import { repositoryAddress } from "./target.ts";
import { hasFailed, type ShownLook } from "./views/look.ts";
import { HOW_TO_ADD_A_MODEL } from "./views/review.ts";
import { withWiring } from "./wiring.ts";

type RunOptions = ConfigOption & { watch?: boolean; interval: number; dryRun?: boolean };

/** Looks after every open item of these repositories, once or until it is stopped. */
export async function run(
  host: Host,
  repositories: string[],
  options: RunOptions,
  onLook: (look: ShownLook) => void,
): Promise<ExitCode> {
  if (host.env.GITLAB_CI && !host.env.REEVE_STORE?.trim() && !options.dryRun) {
    throw new UsageError({
      place: "REEVE_STORE",
      problem:
        "it is not set, and a job's disk does not last, so each run would forget reviews, spend and blocks",
      cure: "Set it to a PostgreSQL address. A protected variable reaches only jobs on a protected branch.",
    });
  }
  const addresses = await Promise.all(repositories.map((repository) => repositoryAddress(host, repository)));
  return withWiring(host, options, async (wire) => {
    if (!modelFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);
    const codes = new Set<ExitCode>();
    const setting: LocalRun = {
      host,
      stop: host.stopSignal(),
      addresses,
      // A single pass leaves what a fix has pushed to the next one.
      handlers: options.watch ? HANDLERS : { ...HANDLERS, fix: fixHandler },
      wire: async (address) => wire(await forgeFromEnv(address, host.env)),
      onOpened({ setup: { policy, fault } }, { owner, name }) {
        if (!fault)
          progress(host, `${owner}/${name}: ${policy.mode} mode${options.dryRun ? ", dry run" : ""}`);
      },
      async report({ result, look, fault }, { repository: { site, owner, name } }) {
        const error = look?.result === "failed" ? await describeFault(host, look.error) : "";
        const pullSign = addresses.some((one) => nameOf(one).site === site && one.site.numbersItemsApart)
          ? "!"
          : "#";
        if (look) onLook({ ...look, repository: `${owner}/${name}`, pullSign, fault: error });
        if (look && hasFailed(look)) codes.add(EXIT.unfinished);
        if (fault?.isNew) progress(host, `reeve: ${await describeFault(host, fault.error)}`);
        if (fault && result !== "paused") codes.add(exitCodeFor(fault.error));
      },
    };
    if (options.watch) {
      await watch(setting, options.interval * 1000);
      return EXIT.clear;
    }
    await runOnce(setting, { kind: "sweep" }, { whileBusyMs: LEASE_LASTS });
    if (setting.stop.aborted || codes.has(EXIT.unfinished)) return EXIT.unfinished;
    return codes.has(EXIT.usage) ? EXIT.usage : EXIT.clear;
  });
}
