import { describeFault, exitCodeFor } from "../../app/faults.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { painter, printJson, printLines, progress } from "../../app/output.ts";
import { type PlanView, reportJson, reportText } from "../../app/views/report.ts";
import { ServiceError } from "../../domain/errors.ts";
import { type Lane, pass, type Report } from "../../engine/pass.ts";
import { Paused, type RepoContext } from "../../engine/repo-context.ts";
import { Schedule } from "../../engine/schedule.ts";

/** One repository, as its pollers share it. */
export type Watched = {
  slug: string;
  /** Opens it, or reads its policy again. */
  repo(): Promise<RepoContext>;
  /** Set by a rate limit. */
  notBefore: number;
  lastFault: string;
};

type Setting = { host: Host; json: boolean; isWatching: boolean; stop: AbortSignal };

/** Passes over one kind of item in one repository, and prints only what is news. */
export class Poller<Plan extends { lookAgainAt: Date }> {
  readonly #setting: Setting;
  readonly #watched: Watched;
  readonly #lane: Lane<Plan>;
  readonly #view: PlanView<Plan>;
  readonly #schedule = new Schedule();
  /** How each item stood when it was last printed. */
  readonly #printed = new Map<number, string>();

  constructor(setting: Setting, watched: Watched, lane: Lane<Plan>, view: PlanView<Plan>) {
    this.#setting = setting;
    this.#watched = watched;
    this.#lane = lane;
    this.#view = view;
  }

  /** Never rejects: a fault here is reported, and the other repositories go on. */
  async poll(): Promise<ExitCode> {
    const { host, stop } = this.#setting;
    const watched = this.#watched;
    if (stop.aborted || host.now().getTime() < watched.notBefore) return EXIT.unfinished;
    try {
      const exitCode = await this.#pass(await watched.repo());
      watched.lastFault = "";
      return exitCode;
    } catch (error) {
      if (error instanceof ServiceError) watched.notBefore = host.now().getTime() + (error.retryAfterMs ?? 0);
      const fault = await describeFault(host, error);
      if (fault !== watched.lastFault) progress(host, `reeve: ${fault}`);
      watched.lastFault = fault;
      return error instanceof Paused ? EXIT.clear : exitCodeFor(error);
    }
  }

  async #pass(repo: RepoContext): Promise<ExitCode> {
    let hasFailed = false;
    const report = (one: Report<Plan>) => {
      hasFailed ||=
        one.result === "failed" ||
        (one.result === "settled" && one.done.some(({ outcome }) => outcome === "failed"));
      return this.#print(one);
    };
    const { host, isWatching, stop } = this.#setting;
    const sleep = isWatching ? undefined : (ms: number) => host.sleep(ms, stop);
    await pass(this.#lane, { repo, schedule: this.#schedule, stop, report, sleep });
    if (repo.setup.fault) throw repo.setup.fault;
    return hasFailed || stop.aborted ? EXIT.unfinished : EXIT.clear;
  }

  async #print(report: Report<Plan>): Promise<void> {
    const { host, json, isWatching } = this.#setting;
    // A watcher's next pass tells how it stands.
    if (isWatching && report.result === "busy") return;
    const fault = report.result === "failed" ? await describeFault(host, report.error) : "";
    const shown = { ...report, repository: this.#watched.slug, fault };
    const standing = JSON.stringify(
      reportJson(shown.result === "settled" ? { ...shown, done: [] } : shown, this.#view),
    );
    const hasActed = shown.result === "settled" && shown.done.some(({ outcome }) => outcome !== "not-sent");
    if (!hasActed && this.#printed.get(report.number) === standing) return;
    this.#printed.set(report.number, standing);
    if (json) printJson(host, reportJson(shown, this.#view), { oneLine: true });
    else printLines(host, reportText(shown, this.#view, painter(host)));
  }
}
