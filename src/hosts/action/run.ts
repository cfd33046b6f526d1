import { forgeFromEnv } from "../../adapters/forge/from-env.ts";
import { github } from "../../adapters/forge/github/driver.ts";
import { describeFault, exitCodeFor } from "../../app/faults.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { progress } from "../../app/output.ts";
import { HOW_TO_ADD_A_MODEL } from "../../app/views/review.ts";
import { withWiring } from "../../app/wiring.ts";
import { Paused, RepoContext } from "../../engine/repo-context.ts";
import { subjectOf } from "./event.ts";
import { ownJobOf, withoutOwnJob } from "./own-job.ts";
import { Results } from "./results.ts";
import { addSummary, annotate, setOutputs, withInertLog } from "./runner.ts";
import { addressOf, isDryRun, readEvent, refuseSecrets } from "./settings.ts";
import { carryOut } from "./work.ts";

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
  if (message) annotate(runner, code === EXIT.clear ? "notice" : "error", message);
  await setOutputs(host, results.outputs());
  await addSummary(host, results.summary(message));
  return code;
}

async function act(host: Host, results: Results): Promise<Ending> {
  const event = await readEvent(host);
  const work = subjectOf(await github.events(), event.name, event.payload);
  if (!work) {
    refuseSecrets(host.env, event.name);
    return {
      code: EXIT.clear,
      message: `Reeve does nothing on ${event.name}, whose workflow a branch can rewrite.`,
    };
  }

  const [address, stop] = [addressOf(host.env), host.stopSignal()];
  await withWiring(host, { dryRun: isDryRun(host.env) }, async (wire) => {
    const forge = withoutOwnJob(await forgeFromEnv(address, host.env), ownJobOf(host.env));
    const repo = await RepoContext.open(await wire(forge));
    if (!repo.wiring.models) progress(host, HOW_TO_ADD_A_MODEL);
    await carryOut(work, { host, repo, stop, report: (look) => results.add(look) });
    if (repo.setup.fault) throw repo.setup.fault;
  });
  if (!results.hasFault && !stop.aborted) return { code: EXIT.clear };
  return {
    code: EXIT.unfinished,
    message: "Not everything could be finished. The next run takes it up again.",
  };
}
