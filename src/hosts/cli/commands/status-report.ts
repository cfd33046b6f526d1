import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { maskFor, painter, printJson, printLines, progress } from "../../../app/output.ts";
import { statusJson } from "../../../app/views/status/json.ts";
import type { Shown } from "../../../app/views/status/shown.ts";
import { guess } from "../../../comments/guess.ts";
import { informedReader } from "../../../comments/informed.ts";
import { notTakenBack } from "../../../comments/statements.ts";
import type { StateReading } from "../../../domain/pull-state.ts";
import type { Policy } from "../../../policy/schema.ts";
import { assess, assessByWording } from "../../../pulls/status/assess.ts";
import { statementsFor } from "../../../pulls/status/comments.ts";
import { withEveryText } from "../../../text/every-text.ts";
import { count } from "../../../text/words.ts";
import { agentText } from "../render/status/agent.ts";
import { statusText } from "../render/status/text.ts";
import { type ModelReader, openModelReader } from "./status-model.ts";
import { formatOf, type StatusOptions } from "./status-options.ts";

type Reporter = (reading: StateReading, policy: Policy | undefined) => Promise<Shown>;

/** The YAML parser is loaded only when there is a policy to read. */
export async function policyGiven(host: Host, options: StatusOptions): Promise<Policy | undefined> {
  if (options.config === undefined) return undefined;
  return (await import("../../../app/config.ts")).configuredPolicy(host, options);
}

/** Lends `work` a reporter. The model and the store are opened only once there is prose to read. */
export async function withReporter<T>(
  host: Host,
  options: StatusOptions,
  work: (report: Reporter) => Promise<T>,
): Promise<T> {
  const mask = maskFor(host);
  let opening: Promise<ModelReader | undefined> | undefined;
  const open = () => {
    opening ??= openModelReader(host, options.context);
    return opening;
  };

  const report: Reporter = async (reading, given) => {
    // Not from the default policy, whose whole schema would have to be built first.
    const { bots = [], humans = [], perBot = false } = given?.readiness ?? {};
    const policy = { bots, humans, perBot: options.perBot ?? perBot };
    const weighing = { policy, merge: given?.merge, bot: options.bot, read: guess };
    const statements = statementsFor(reading, weighing);
    const standing = notTakenBack(statements, {});
    const prose = standing.filter(({ hasProse }) => hasProse);
    const reader = prose.length > 0 ? await open() : undefined;
    if (!reader) return withEveryText(assessByWording(reading, weighing), mask);
    const { readings, why } = await reader.read(standing, reading.state.pull.url ?? "", given?.budget);
    const left = prose.filter(({ key }) => !readings[key]).length;
    const notes = [
      ...(left < prose.length ? [`The model read ${count(prose.length - left, "text")}.`] : []),
      ...(left > 0
        ? [`The model did not read ${count(left, "text")}, so that is a best guess from the wording. ${why}`]
        : []),
    ];
    const { report } = assess(reading, { ...weighing, read: informedReader(statements, readings) });
    return withEveryText({ ...report, notes }, mask);
  };

  try {
    if (options.context !== undefined && !(await open())) {
      progress(host, "Warning: no model is set up, so --context has no effect.");
    }
    return await work(report);
  } finally {
    await opening?.then(
      (reader) => reader?.close(),
      // A failure to open has already reached the caller.
      () => undefined,
    );
  }
}

export function printReport(host: Host, report: Shown, options: StatusOptions): ExitCode {
  const format = formatOf(options);
  if (format === "json") printJson(host, statusJson(report));
  else printLines(host, format === "agent" ? agentText(report) : statusText(report, painter(host)));
  return report.ready ? EXIT.clear : EXIT.blocked;
}
