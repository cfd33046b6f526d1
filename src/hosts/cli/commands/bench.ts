import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { readInput } from "../../../app/input.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import { compare } from "../../../benchmarks/compare.ts";
import { markdownReport } from "../../../benchmarks/report.ts";
import { type Results, readResults } from "../../../benchmarks/results.ts";
import { UsageError } from "../../../domain/errors.ts";
import { MAX_JSON_BYTES } from "../../../text/json.ts";
import { renderBench } from "../render/bench.ts";
import type { PostOptions } from "./bench-post.ts";

type Options = PostOptions & { threshold: number; format?: "text" | "markdown" | "json"; json?: boolean };

export async function benchCompare(
  host: Host,
  base: string,
  head: string,
  options: Options,
): Promise<ExitCode> {
  checkUsage(base, head, options);
  const comparison = compare(await load(host, base), await load(host, head), options.threshold);
  if (options.json || options.format === "json") printJson(host, comparison);
  else if (options.format === "markdown") printLines(host, [markdownReport(comparison)]);
  else printLines(host, renderBench(comparison, painter(host)));
  if (options.post !== undefined) {
    await (await import("./bench-post.ts")).postComparison(host, comparison, options);
  }
  return comparison.passed ? EXIT.clear : EXIT.blocked;
}

function checkUsage(base: string, head: string, options: Options): void {
  if (base === "-" && head === "-") {
    throw new UsageError({ place: "standard input", problem: "it is given twice", cure: "Name one file." });
  }
  const stray = (["name", "commit", "repo"] as const).find((flag) => options[flag] !== undefined);
  if (stray && options.post === undefined) {
    throw new UsageError({ place: `--${stray}`, problem: "it only applies to a check", cure: "Add --post." });
  }
}

async function load(host: Host, file: string): Promise<Results> {
  const { bytes, place } = await readInput(host, file, MAX_JSON_BYTES);
  return readResults(bytes, place);
}
