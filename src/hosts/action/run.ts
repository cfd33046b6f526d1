import { forgeFromEnv } from "../../adapters/forge/from-env.ts";
import { github } from "../../adapters/forge/github/driver.ts";
import { describeFault, exitCodeFor } from "../../app/faults.ts";
import { HANDLERS } from "../../app/handlers.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { type LocalRun, runOnce } from "../../app/local-run.ts";
import { progress } from "../../app/output.ts";
import { HOW_TO_ADD_A_MODEL } from "../../app/views/review.ts";
import { withWiring } from "../../app/wiring.ts";
import { slugOf } from "../../domain/pull.ts";
import { fillingText, howToMakeRoom, isFilling } from "../../domain/state-ref.ts";
import { LONGEST_WAIT } from "../../engine/backoff.ts";
import { LEASE_LASTS } from "../../engine/lease.ts";
import { Paused, type RepoContext } from "../../engine/repo-context.ts";
import { subjectOf } from "./event.ts";
import { ownJobOf, withoutOwnJob } from "./own-job.ts";
import { pausesAfter } from "./pauses.ts";
import { Results } from "./results.ts";
import { addSummary, annotate, setOutputs, withInertLog } from "./runner.ts";
import { addressOf, isDryRun, readEvent, refuseSecrets } from "./settings.ts";

type Ending = { code: ExitCode; message?: string };

/** One run of the Action. A blocked pull request is a result like any other: only a fault fails the job. */
export async function runAction(runner: Host): Promise<ExitCode> {
  const host = withInertLog({
    ...runner,
    env: { ...runner.env, REEVE_STORE: runner.env.REEVE_STORE || "git-ref" },
  });
  const results = new Results(host);
  const { code, message } = await act(host, results).catch(
    async (error: unknown): Promise<Ending> => ({
      code: error instanceof Paused ? EXIT.clear : exitCodeFor(error),
      message: await describeFault(host, error),
    }),
  );
  if (results.warning) annotate(runner, "warning", results.warning);
  if (message) annotate(runner, code === EXIT.clear ? "notice" : "error", message);
  await setOutputs(host, results.outputs());
  await addSummary(host, results.summary(message));
  return code;
}

async function act(host: Host, results: Results): Promise<Ending> {
  const event = await readEvent(host);
  const subject = subjectOf(await github.events(), event.name, event.payload);
  if (!subject) {
    refuseSecrets(host.env, event.name);
    return {
      code: EXIT.clear,
      message: `Reeve does nothing on ${event.name}, whose workflow a branch can rewrite.`,
    };
  }

  const [address, stop] = [addressOf(host.env), host.stopSignal()];
  const isSweep = subject.kind === "sweep";
  await withWiring(host, { dryRun: isDryRun(host.env) }, async (wire) => {
    let repo: RepoContext;
    const faults: unknown[] = [];
    const run: LocalRun = {
      host,
      stop,
      addresses: [address],
      handlers: HANDLERS,
      async wire() {
        const wiring = await wire(withoutOwnJob(await forgeFromEnv(address, host.env), ownJobOf(host.env)));
        const bytes = wiring.store.size?.() ?? 0;
        if (isFilling(bytes)) results.warning = `${fillingText(bytes)} ${howToMakeRoom(slugOf(address))}`;
        return wiring;
      },
      onOpened(opened) {
        repo = opened;
        if (!repo.wiring.models) progress(host, HOW_TO_ADD_A_MODEL);
      },
      async report({ look, fault }) {
        if (look) await results.add(look);
        if (fault) faults.push(fault.error);
      },
    };
    await runOnce(run, subject, {
      // The run that holds the item may have taken its last look before this run's event.
      whileBusyMs: isSweep ? LEASE_LASTS : LONGEST_WAIT,
      pausesAfter: (look) => pausesAfter(look, repo, isSweep),
    });
    if (faults.length > 0) throw faults[0];
  });
  if (!results.hasFault && !stop.aborted) return { code: EXIT.clear };
  return {
    code: EXIT.unfinished,
    message: "Not everything could be finished. The next run takes it up again.",
  };
}
