import { join } from "node:path";
import { UsageError } from "../../domain/errors.ts";
import { MAX_POLICY_BYTES, parsePolicy } from "../../policy/parse.ts";
import { POLICY_PATHS } from "../../policy/schema.ts";
import type { ConfigOption } from "../config.ts";
import type { Host } from "../host.ts";
import { atMostOne, readInput } from "../input.ts";
import { progress } from "../output.ts";
import { pathsIn, unusedGlobs } from "./unused-globs.ts";
import { WorkingTree } from "./working-tree.ts";

/** Rejects a policy that is not valid. Undefined if none is named and the working tree has none. */
export async function checkConfig(host: Host, file: string | undefined, { config }: ConfigOption) {
  atMostOne({ "a file": file, "--config": config });
  const named = file ?? config;
  // A file that is named may be meant for another repository.
  const own = named === undefined ? await WorkingTree.around(host.cwd) : undefined;
  const input = own
    ? await readOwnPolicy(host, own.tree)
    : await readInput(host, named ?? "", MAX_POLICY_BYTES);
  if (!input) return undefined;
  const policy = parsePolicy(input.bytes, input.place);
  const unused = own?.checkout ? unusedGlobs(policy, await pathsIn(own.checkout.sources())) : [];
  for (const { problem, cure } of unused) progress(host, `Warning: ${problem} ${cure}`);
  return { place: input.place, mode: policy.mode };
}

async function readOwnPolicy(host: Host, tree: WorkingTree) {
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
