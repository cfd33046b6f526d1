import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import { modelFromEnv } from "../../../adapters/model/from-env.ts";
import type { ConfigOption } from "../../../app/config.ts";
import { describeFault, exitCodeFor } from "../../../app/faults.ts";
import { HANDLERS, type Look } from "../../../app/handlers.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { type LocalRun, runOnce, watch } from "../../../app/local-run.ts";
import { painter, printJson, printLines, progress } from "../../../app/output.ts";
import { repositoryAddress } from "../../../app/target.ts";
import { hasFailed, lookJson, lookText } from "../../../app/views/look.ts";
import { HOW_TO_ADD_A_MODEL } from "../../../app/views/review.ts";
import { withWiring } from "../../../app/wiring.ts";
import { LEASE_LASTS } from "../../../engine/lease.ts";
import { fixHandler } from "../../../fixes/handler.ts";

export type RunOptions = ConfigOption & {
  watch?: boolean;
  interval: number;
  dryRun?: boolean;
  json?: boolean;
};

export async function run(host: Host, repositories: string[], options: RunOptions): Promise<ExitCode> {
  const addresses = await Promise.all(repositories.map((repository) => repositoryAddress(host, repository)));
  return withWiring(host, options, async (wire) => {
    if (!modelFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);
    const print = newsPrinter(host, options);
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
      async report({ result, look, fault }, { repository: { owner, name } }) {
        if (look) await print(look, `${owner}/${name}`);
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

/** Prints a look only if something was done, or the item stands otherwise than when it was last printed. */
function newsPrinter(host: Host, { json }: RunOptions) {
  const printed = new Map<string, string>();
  return async (look: Look, repository: string) => {
    const fault = look.result === "failed" ? await describeFault(host, look.error) : "";
    const shown = { ...look, repository, fault };
    const key = `${repository} ${look.kind} ${look.number}`;
    const state = JSON.stringify({ ...lookJson(shown), actions: undefined });
    const hasActed = look.result === "settled" && look.done.some(({ outcome }) => outcome !== "not-sent");
    if (!hasActed && printed.get(key) === state) return;
    printed.set(key, state);
    if (json) printJson(host, lookJson(shown), { oneLine: true });
    else printLines(host, lookText(shown, painter(host)));
  };
}
