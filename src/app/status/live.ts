import type { Address } from "../../adapters/forge/address.ts";
import { forgeFromEnv } from "../../adapters/forge/from-env.ts";
import { abilityOf, type NewReview } from "../../adapters/forge/port.ts";
import type { PullReading } from "../../adapters/forge/pull-reading.ts";
import { mostUrgentFirst } from "../../domain/condition.ts";
import { ServiceError } from "../../domain/errors.ts";
import type { PullRequest } from "../../domain/pull.ts";
import { parsePolicy } from "../../policy/parse.ts";
import { POLICY_PATHS, type Policy } from "../../policy/schema.ts";
import { unfinishedChecks } from "../../pulls/status/forge-state.ts";
import { clip, shortCommit } from "../../text/words.ts";
import { configuredPolicy } from "../config.ts";
import { describeFault } from "../faults.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";
import { locateTarget, type RepoOption, repositoryAddress } from "../target.ts";
import type { Shown } from "../views/status/shown.ts";
import { type ReportOptions, withReporter } from "./reporter.ts";

export type StatusOptions = ReportOptions & RepoOption;

/** In seconds. */
type Wait = { ciInterval: number; ciTimeout: number };

/** Checks take a moment to appear after a push. */
const FIRST_WAIT_SECONDS = 10;

/** A forge refuses these two reviews without a text. */
const DEFAULT_BODIES = { approve: "", "request-changes": "Changes requested.", comment: "Reviewed." };

/** Gives the report, and a way to review the commit that it is about. */
export async function statusOfOne(
  host: Host,
  target: string | undefined,
  options: StatusOptions,
  wait?: Wait,
) {
  const given = await configuredPolicy(host, options);
  const { address, number } = await locateTarget(host, target, options);
  const read = () => address.site.driver.readPull(address, host.env, number, POLICY_PATHS);
  const look = wait ? await waitForChecks(host, read, wait) : await read();
  const policy = given ?? policyIn(look);
  const report = await withReporter(host, options, (reportOn) => reportOn(look.reading, policy));
  const submitReview = (stance: NewReview["stance"], body?: string) =>
    submit(host, address, look.snapshot.pull, stance, body);
  return { report, submitReview };
}

export async function statusOfAll(host: Host, repository: string | undefined, options: StatusOptions) {
  const given = await configuredPolicy(host, options);
  const address = await repositoryAddress(host, repository ?? options.repo);
  const open = await (await forgeFromEnv(address, host.env)).pulls.listOpen();
  const reports: Shown[] = [];
  const unread: { number: number; fault: string }[] = [];
  await withReporter(host, options, async (reportOn) => {
    for (const { number } of open) {
      try {
        const look = await address.site.driver.readPull(address, host.env, number, POLICY_PATHS);
        reports.push(await reportOn(look.reading, given ?? policyIn(look)));
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        unread.push({ number, fault: await describeFault(host, error) });
      }
    }
  });
  return { reports: reports.sort(mostUrgentFirst), unread };
}

function policyIn({ policyFile }: PullReading): Policy | undefined {
  return policyFile && parsePolicy(policyFile.bytes, policyFile.path);
}

/** Gives the last look, whether or not the checks finished in time. */
async function waitForChecks(host: Host, read: () => Promise<PullReading>, { ciInterval, ciTimeout }: Wait) {
  const started = host.now().getTime();
  let waited = 0;
  let pause = FIRST_WAIT_SECONDS;
  progress(host, `Waiting up to ${ciTimeout} s for the checks.`);
  for (;;) {
    pause = Math.min(pause, ciTimeout - waited);
    await host.sleep(pause * 1000);
    const look = await read();
    // The pauses count even if the clock is set back.
    waited = Math.max(waited + pause, (host.now().getTime() - started) / 1000);
    const unfinished = unfinishedChecks(look.reading.state);
    if (unfinished.length === 0) return look;
    const names = clip(await maskFor(host)(unfinished.join(", ").replace(/\s+/g, " ")), 200);
    if (waited >= ciTimeout) {
      progress(host, `Warning: timed out after ${ciTimeout} s, still waiting for ${names}.`);
      return look;
    }
    progress(host, `After ${Math.round(waited)} s, still waiting for ${names}.`);
    pause = ciInterval;
  }
}

/** The review is of the commit that the report was about, whatever has been pushed since. */
async function submit(
  host: Host,
  address: Address,
  pull: PullRequest,
  stance: NewReview["stance"],
  body?: string,
) {
  const reviews = abilityOf(await forgeFromEnv(address, host.env), "reviews");
  const outcome = await reviews.submit(pull.number, {
    commit: pull.head,
    stance,
    body: body?.trim() ? body : DEFAULT_BODIES[stance],
  });
  if (!outcome.done) {
    throw new ServiceError({ message: `The review was refused. ${outcome.refusal}`, transient: false });
  }
  progress(host, `Submitted a review of ${shortCommit(pull.head)}: ${stance}.`);
}
