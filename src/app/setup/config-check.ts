import { join } from "node:path";
import { UsageError } from "../../domain/errors.ts";
import { MAX_POLICY_BYTES, parsePolicy } from "../../policy/parse.ts";
import { POLICY_PATHS, type Policy } from "../../policy/schema.ts";
import type { ConfigOption } from "../config.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { readInput } from "../input.ts";
import { painter, printLines, progress } from "../output.ts";
import { idleGlobs, pathsIn } from "./idle-globs.ts";
import { WorkingTree } from "./working-tree.ts";

export async function checkConfig(
  host: Host,
  file: string | undefined,
  { config }: ConfigOption,
): Promise<ExitCode> {
  if (file !== undefined && config !== undefined) {
    throw new UsageError({
      place: "--config",
      problem: "a file was given too",
      cure: "Give one or the other.",
    });
  }
  const named = file ?? config;
  const input =
    named === undefined ? await readOwnPolicy(host) : await readInput(host, named, MAX_POLICY_BYTES);
  const policy = input && parsePolicy(input.bytes, input.place);
  // A file that is named may be meant for another repository.
  if (policy && named === undefined) await warnOfIdleGlobs(host, policy);
  const line = policy
    ? `${input.place} is valid. The mode is ${policy.mode}.`
    : "There is no policy file here, so the defaults hold. `reeve init` writes one.";
  printLines(host, [painter(host)(line)]);
  return EXIT.clear;
}

async function warnOfIdleGlobs(host: Host, policy: Policy): Promise<void> {
  const { checkout } = await WorkingTree.around(host.cwd);
  if (!checkout) return;
  for (const { problem, cure } of idleGlobs(policy, await pathsIn(checkout.sources())))
    progress(host, `Warning: ${problem} ${cure}`);
}

async function readOwnPolicy(host: Host) {
  const { tree } = await WorkingTree.around(host.cwd);
  const [place, ...ignored] = await tree.find(POLICY_PATHS);
  if (place === undefined) return undefined;
  const link = await tree.linkIn(place);
  if (link) {
    throw new UsageError({
      place: link,
      problem: "it is a link, and Reeve reads no policy through one",
      cure: "Put the real thing in its place.",
    });
  }
  for (const path of ignored) progress(host, `Warning: ${path} is ignored, because ${place} comes first.`);
  const { bytes } = await readInput(host, join(tree.root, place), MAX_POLICY_BYTES);
  return { bytes, place };
}
