import type { StateReading } from "../../domain/pull-state.ts";
import type { Policy } from "../../policy/schema.ts";
import { assess } from "../../readiness/assess.ts";
import { readComment } from "../../readiness/reading/read.ts";
import { withEveryText } from "../../text/every-text.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { maskFor, painter, printJson, printLines, progress } from "../output.ts";
import { agentText } from "../render/status/agent.ts";
import { statusJson } from "../render/status/json.ts";
import type { Shown } from "../render/status/shown.ts";
import { statusText } from "../render/status/text.ts";
import type { Settling } from "./status-model.ts";
import { formatOf, type StatusOptions } from "./status-options.ts";

type Reporter = (reading: StateReading, policy: Policy | undefined) => Promise<Shown>;

/** The YAML parser is loaded only when there is a policy to read. */
export async function policyGiven(host: Host, options: StatusOptions): Promise<Policy | undefined> {
  if (options.config === undefined) return undefined;
  return (await import("../config.ts")).configuredPolicy(host, options);
}

/** Lends `work` a reporter. The model and the store are opened only once a comment is unsure. */
export async function withReporter<T>(
  host: Host,
  options: StatusOptions,
  work: (report: Reporter) => Promise<T>,
): Promise<T> {
  const mask = maskFor(host);
  let opening: Promise<Settling | undefined> | undefined;
  const open = () => {
    opening ??= import("./status-model.ts").then(({ openSettling }) => openSettling(host, options.context));
    return opening;
  };

  const report: Reporter = async (reading, given) => {
    // Not from the default policy, whose whole schema would have to be built first.
    const { bots = [], humans = [], perBot = false } = given?.readiness ?? {};
    const policy = { bots, humans, perBot: options.perBot ?? perBot };
    const weighing = { policy, holdLabels: given?.merge.holdLabels, bot: options.bot, read: readComment };
    const first = assess(reading, weighing);
    const settler = first.unsure.length > 0 ? (await open())?.settler : undefined;
    if (!settler) return withEveryText({ ...first.report, notes: [] }, mask);
    const notes = await settler.settle(first.unsure);
    const settled = assess(reading, { ...weighing, read: settler.informing(readComment) });
    return withEveryText({ ...settled.report, notes }, mask);
  };

  try {
    if (options.context !== undefined && !(await open())) {
      progress(host, "Warning: no model is set up, so --context has no effect.");
    }
    return await work(report);
  } finally {
    await opening?.then(
      (settling) => settling?.close(),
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
