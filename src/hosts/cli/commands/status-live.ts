import type { Address } from "../../../adapters/forge/address.ts";
import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import { abilityOf, type NewReview } from "../../../adapters/forge/port.ts";
import type { PullReading } from "../../../adapters/forge/pull-reading.ts";
import { describeFault } from "../../../app/faults.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { maskFor, painter, printJson, printLines, progress } from "../../../app/output.ts";
import { locateTarget, repositoryAddress } from "../../../app/target.ts";
import { statusJson } from "../../../app/views/status/json.ts";
import type { Shown } from "../../../app/views/status/shown.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { POLICY_PATHS, type Policy } from "../../../policy/schema.ts";
import { mostUrgentFirst } from "../../../pulls/status/assess.ts";
import { unfinishedChecks } from "../../../pulls/status/forge-state.ts";
import { clip, count, shortCommit } from "../../../text/words.ts";
import { agentText } from "../render/status/agent.ts";
import { listText } from "../render/status/list.ts";
import { formatOf, type StatusOptions, stanceOf } from "./status-options.ts";
import { policyGiven, printReport, withReporter } from "./status-report.ts";

/** Checks take a moment to appear after a push. */
const FIRST_WAIT_SECONDS = 10;

/** A forge refuses these two reviews without a text. */
const DEFAULT_BODIES = { approve: "", "request-changes": "Changes requested.", comment: "Reviewed." };

export async function statusOfOne(
  host: Host,
  target: string | undefined,
  options: StatusOptions,
): Promise<ExitCode> {
  const given = await policyGiven(host, options);
  const { address, number } = await locateTarget(host, target, options);
  const read = () => address.site.driver.readPull(address, host.env, number, POLICY_PATHS);
  const look = options.waitForCi ? await waitForChecks(host, read, options) : await read();
  const policy = given ?? (await policyIn(look));
  const report = await withReporter(host, options, (reportOn) => reportOn(look.reading, policy));
  const code = printReport(host, report, options);

  const stance = stanceOf(options);
  if (stance === "approve" && (report.priority === "P0" || report.priority === "P1")) {
    progress(
      host,
      `Warning: approving at ${report.priority}, with ${count(report.blockers.length, "blocker")} open.`,
    );
  }
  if (stance) await submit(host, address, look.snapshot.pull, stance, options.body);
  return code;
}

export async function statusOfAll(
  host: Host,
  repository: string | undefined,
  options: StatusOptions,
): Promise<ExitCode> {
  const given = await policyGiven(host, options);
  const address = await repositoryAddress(host, repository ?? options.repo);
  const open = await (await forgeFromEnv(address, host.env)).pulls.listOpen();
  const reports: Shown[] = [];
  const unread: { number: number; fault: string }[] = [];
  await withReporter(host, options, async (reportOn) => {
    for (const { number } of open) {
      try {
        const look = await address.site.driver.readPull(address, host.env, number, POLICY_PATHS);
        reports.push(await reportOn(look.reading, given ?? (await policyIn(look))));
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        unread.push({ number, fault: await describeFault(host, error) });
      }
    }
  });
  reports.sort(mostUrgentFirst);

  const format = formatOf(options);
  if (format === "json") printJson(host, { items: reports.map(statusJson), unread });
  else if (format === "agent")
    printLines(
      host,
      reports.flatMap((report) => [...agentText(report), ""]),
    );
  else if (open.length === 0) printLines(host, ["No pull request is open."]);
  else printLines(host, listText(reports, painter(host)));
  for (const { number, fault } of unread) progress(host, `#${number} could not be read: ${fault}`);
  if (unread.length > 0) return EXIT.unfinished;
  return reports.every(({ ready }) => ready) ? EXIT.clear : EXIT.blocked;
}

async function policyIn({ policyFile }: PullReading): Promise<Policy | undefined> {
  return (
    policyFile && (await import("../../../policy/parse.ts")).parsePolicy(policyFile.bytes, policyFile.path)
  );
}

/** Gives the last look, whether or not the checks finished in time. */
async function waitForChecks(
  host: Host,
  read: () => Promise<PullReading>,
  { ciInterval, ciTimeout }: StatusOptions,
) {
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
