import { z } from "zod";
import { statusJson } from "../cli/render/status/json.ts";
import { readSavedPull } from "../forge/saved/pull.ts";
import { assess } from "../readiness/assess.ts";
import { readComment } from "../readiness/reading/read.ts";
import { withEveryText } from "../text/every-text.ts";
import { createMask } from "../text/secrets.ts";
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
  const settings = policyFrom(given.policy).readiness;
  const bytes = checked("pull", Pull, pull);
  const { report } = assess(readSavedPull(bytes, "pull"), {
    policy: { ...settings, perBot: given.perBot ?? settings.perBot },
    read: readComment,
  });
  return statusJson(await withEveryText({ ...report, notes: [] }, createMask([])));
}
