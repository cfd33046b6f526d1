import { MAX_SAVED_BYTES, readSavedPull } from "../../adapters/forge/saved/pull.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import type { Policy } from "../../policy/schema.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { atMostOne, readInput } from "../input.ts";
import { maskFor, progress } from "../output.ts";
import { withCacheStore } from "../stores.ts";
import type { Shown } from "../views/status/shown.ts";
import { type ProseReader, reportOn } from "./report.ts";

export type ReportOptions = ConfigOption & { perBot?: boolean; bot?: string; context?: string };

/** With no such variable there is no model, and the code for one is not loaded. */
const MODEL_VARIABLE = /^REEVE_\w*MODEL|_API_KEY$/;

/** Lends `work` a reporter that asks the user's model. Model and store are opened only once there is prose to read. */
export function withReporter<T>(
  host: Host,
  { perBot, bot, context }: ReportOptions,
  work: (report: (reading: StateReading, policy: Policy | undefined) => Promise<Shown>) => Promise<T>,
): Promise<T> {
  const mask = maskFor(host);
  const mayHaveModel = Object.keys(host.env).some((name) => MODEL_VARIABLE.test(name));
  return withCacheStore(host, async (openStore) => {
    let reader: ProseReader | undefined;
    const open = async () => {
      if (mayHaveModel) reader ??= (await import("./model.ts")).modelReader(host, openStore, context);
      return reader;
    };
    if (context !== undefined && !(await open()))
      progress(host, "Warning: no model is set up, so --context has no effect.");
    const readProse: ProseReader = async (...request) => (await open())?.(...request);
    return work((reading, policy) => reportOn(reading, policy, { perBot, bot, mask, readProse }));
  });
}

/** Reports on saved `gh pr view --json` output. */
export async function statusOfFile(
  host: Host,
  file: string,
  target: string | undefined,
  options: ReportOptions,
) {
  atMostOne({ "a target": target, "--from": file });
  const policy = await configuredPolicy(host, options);
  const { bytes, place } = await readInput(host, file, MAX_SAVED_BYTES);
  const reading = readSavedPull(bytes, place);
  return withReporter(host, options, (report) => report(reading, policy));
}
