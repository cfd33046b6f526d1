import { z } from "zod";
import { readSavedPull } from "../../adapters/forge/saved/pull.ts";
import { reportOn } from "../../app/status/report.ts";
import { statusJson } from "../../app/views/status/json.ts";
import { createMask } from "../../text/secrets.ts";
import { Bytes, checked, policyFrom } from "./arguments.ts";
import type { Readiness, ReadinessOptions } from "./types.ts";

const Options = z.strictObject({ policy: z.string().optional(), perBot: z.boolean().optional() });
const Pull = z.union([Bytes, z.preprocess(asJson, Bytes)], {
  error: "expected JSON: as text, as bytes or parsed",
});

function asJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // It refers to itself, or holds a BigInt.
    return undefined;
  }
}

/**
 * Says what blocks a pull request, from the output of `gh pr view --json`: as text, as bytes or parsed.
 * It uses no network and no model. Rejects with a UsageError on bad input.
 */
export async function readiness(
  pull: string | Uint8Array | object,
  options: ReadinessOptions = {},
): Promise<Readiness> {
  const given = checked("options", Options, options);
  const policy = policyFrom(given.policy);
  const reading = readSavedPull(checked("pull", Pull, pull), "pull");
  return statusJson(await reportOn(reading, policy, { perBot: given.perBot, mask: createMask([]) }));
}
