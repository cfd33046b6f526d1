import { MAX_SAVED_BYTES, readSavedPull } from "../../../adapters/forge/saved/pull.ts";
import type { ExitCode, Host } from "../../../app/host.ts";
import { readInput } from "../../../app/input.ts";
import { UsageError } from "../../../domain/errors.ts";
import { type StatusOptions, stanceOf } from "./status-options.ts";
import { policyGiven, printReport, withReporter } from "./status-report.ts";

export async function status(
  host: Host,
  target: string | undefined,
  options: StatusOptions,
): Promise<ExitCode> {
  if (options.body !== undefined && !stanceOf(options)) {
    throw new UsageError({
      place: "--body",
      problem: "there is no review to give it to",
      cure: "Add --approve, --request-changes or --comment.",
    });
  }
  if (options.from === undefined) {
    // Loaded late, so that reading a file pays for neither git nor a forge.
    const live = await import("./status-live.ts");
    return (options.all ? live.statusOfAll : live.statusOfOne)(host, target, options);
  }
  if (target !== undefined) {
    throw new UsageError({
      place: "--from",
      problem: "a target was given too",
      cure: "Give one or the other.",
    });
  }
  const policy = await policyGiven(host, options);
  const { bytes, place } = await readInput(host, options.from, MAX_SAVED_BYTES);
  const reading = readSavedPull(bytes, place);
  return printReport(host, await withReporter(host, options, (report) => report(reading, policy)), options);
}
