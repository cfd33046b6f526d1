import { z } from "zod";
import { readSavedPull } from "../../adapters/forge/saved/pull.ts";
import { statusJson } from "../../app/views/status/json.ts";
import { assessByWording } from "../../pulls/status/assess.ts";
import { withEveryText } from "../../text/every-text.ts";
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
  const { readiness: settings, merge } = policyFrom(given.policy);
  const bytes = checked("pull", Pull, pull);
  const report = assessByWording(readSavedPull(bytes, "pull"), {
    policy: { ...settings, perBot: given.perBot ?? settings.perBot },
    merge,
  });
  return statusJson(await withEveryText(report, createMask([])));
}
