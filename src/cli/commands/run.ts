import { ServiceError } from "../../domain/errors.ts";
import type { Address } from "../../forge/address.ts";
import { forgeFromEnv } from "../../forge/from-env.ts";
import { modelFromEnv } from "../../model/from-env.ts";
import { pass, type Report } from "../../reconcile/pass.ts";
import { Schedule } from "../../reconcile/schedule.ts";
import { Steward } from "../../reconcile/steward.ts";
import { count } from "../../text/words.ts";
import type { ConfigOption } from "../config.ts";
import { describeFault, reportFault } from "../faults.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { painter, printJson, printLines, progress } from "../output.ts";
import { reportJson, reportText } from "../render/report.ts";
import { HOW_TO_ADD_A_MODEL } from "../render/review.ts";
import { repositoryAddress } from "../target.ts";
import { type Wire, withWiring } from "../wiring.ts";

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
    const stop = host.stopSignal();
    const pollers = addresses.map((address) => new Poller({ host, options, wire, stop }, address));
    for (;;) {
      let exitCode: ExitCode = EXIT.clear;
      for (const poller of pollers) exitCode = worse(exitCode, await poller.poll());
      if (!options.watch) return exitCode;
      // Waiting mends an outage, but not a wrong name or a missing token.
      if (exitCode === EXIT.usage && !pollers.some((poller) => poller.isOpen)) return exitCode;
      await host.sleep(options.interval * 1000, stop);
      if (stop.aborted) return EXIT.clear;
    }
  });
}

const worse = (one: ExitCode, other: ExitCode) => (other > one ? other : one);

type Shared = { host: Host; options: RunOptions; wire: Wire; stop: AbortSignal };

/** Passes over one repository. A fault there is reported, and the other repositories go on. */
class Poller {
  readonly #shared: Shared;
  readonly #address: Address;
  readonly #schedule = new Schedule();
  /** The last thing printed about each item, so that a watch prints only news. */
  readonly #printed = new Map<number, string>();
  #steward: Steward | undefined;
  #notBefore = 0;

  constructor(shared: Shared, address: Address) {
    this.#shared = shared;
    this.#address = address;
  }

  get isOpen(): boolean {
    return this.#steward !== undefined;
  }

  async poll(): Promise<ExitCode> {
    const { host, stop } = this.#shared;
    if (stop.aborted || host.now().getTime() < this.#notBefore) return EXIT.unfinished;
    try {
      return await this.#pass();
    } catch (error) {
      if (error instanceof ServiceError) this.#notBefore = host.now().getTime() + (error.retryAfterMs ?? 0);
      return reportFault(host, error);
    }
  }

  async #pass(): Promise<ExitCode> {
    const { host, options, wire, stop } = this.#shared;
    await this.#steward?.refresh();
    this.#steward ??= await Steward.open(wire(await forgeFromEnv(this.#address, host.env)));
    let [exitCode, looked]: [ExitCode, number] = [EXIT.clear, 0];
    for await (const report of pass(this.#steward, this.#schedule)) {
      await this.#print(report);
      looked++;
      if (
        report.result === "failed" ||
        (report.result === "settled" && report.done.some(({ outcome }) => outcome === "failed"))
      ) {
        exitCode = EXIT.unfinished;
      }
      if (stop.aborted) return EXIT.unfinished;
    }
    const { policy, fault } = this.#steward.setup;
    if (fault) throw fault;
    const mode = options.dryRun ? `${policy.mode} mode, dry run` : `${policy.mode} mode`;
    if (!options.watch) progress(host, `${this.#slug}: ${count(looked, "open pull request")} (${mode})`);
    return exitCode;
  }

  get #slug(): string {
    return `${this.#address.owner}/${this.#address.name}`;
  }

  async #print(report: Report): Promise<void> {
    const { host, options } = this.#shared;
    const fault = report.result === "failed" ? await describeFault(host, report.error) : "";
    const lines = reportText(this.#slug, report, fault, painter(host));
    if (this.#printed.get(report.number) === lines.join("\n")) return;
    this.#printed.set(report.number, lines.join("\n"));
    if (options.json) printJson(host, reportJson(this.#slug, report, fault), { oneLine: true });
    else printLines(host, lines);
  }
}
