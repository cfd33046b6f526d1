import { MAX_SAVED_BYTES, readSavedPull } from "../../adapters/forge/saved/pull.ts";
import { UsageError } from "../../domain/errors.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { readInput } from "../input.ts";
import { type ReportOptions, withReporter } from "./model.ts";

/** Reports on saved `gh pr view --json` output. */
export async function statusOfFile(
  host: Host,
  file: string,
  target: string | undefined,
  options: ReportOptions,
) {
  if (target !== undefined)
    throw new UsageError({
      place: "--from",
      problem: "a target was given too",
      cure: "Give one or the other.",
    });
  const policy = (await configuredPolicy(host, options)) ?? DEFAULT_POLICY;
  const { bytes, place } = await readInput(host, file, MAX_SAVED_BYTES);
  const reading = readSavedPull(bytes, place);
  return withReporter(host, options, (report) => report(reading, policy));
}
