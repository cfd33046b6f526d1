import { explainPull } from "../../reconcile/pull/explain.ts";
import { Steward } from "../../reconcile/steward.ts";
import type { ConfigOption } from "../config.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { painter, printJson, printLines } from "../output.ts";
import { explanationJson, explanationText } from "../render/explanation.ts";
import { openTarget, type RepoOption } from "../target.ts";
import { withWiring } from "../wiring.ts";

export type ExplainOptions = ConfigOption & RepoOption & { json?: boolean };

export async function explain(
  host: Host,
  target: string | undefined,
  options: ExplainOptions,
): Promise<ExitCode> {
  const { forge, number } = await openTarget(host, target, options);
  const explanation = await withWiring(host, options, async (wire) =>
    explainPull(await Steward.open(wire(forge)), number),
  );
  if (options.json) printJson(host, explanationJson(explanation));
  else printLines(host, explanationText(explanation, painter(host)));
  return EXIT.clear;
}
