import { stripInvisible } from "../../text/invisible.ts";
import { cut } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";

/** In characters. */
export const LIMITS = { summary: 1_200, mergedSummary: 3_000, reason: 600, message: 1_200, path: 300 };

/** A model's prose, made safe to keep. Removing hidden text can join the halves of a secret. */
export async function cleaned(text: string, limit: number, mask: Mask): Promise<string> {
  return cut((await mask(stripInvisible(await mask(text)))).trim(), limit);
}
