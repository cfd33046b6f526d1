import type { ModelRequest, Price } from "../../model/port.ts";

const MILLION = 1_000_000;
/** Code and prose take three to four. */
const BYTES_PER_TOKEN = 2;
/** Providers add instructions of their own for tools and schemas. */
const ADDED_TOKENS = 1_000;
const OUTPUT_TOKENS = { least: 4_000, most: 32_000 };
const SHARE_FOR_ONE_ANSWER = 1 / 4;

/**
 * The request with a limit on its answer, and what it may then cost. The limit shrinks with the cap:
 * the longest answer alone would be over a small one, and no call could ever be made.
 */
export function bounded(request: ModelRequest, price: Price | undefined, cap: number) {
  if (!price) return { request, estimate: null, isShortened: false };
  const affordable = price.output > 0 ? (cap * SHARE_FOR_ONE_ANSWER * MILLION) / price.output : Infinity;
  const wanted = request.maxOutputTokens ?? OUTPUT_TOKENS.most;
  const maxOutputTokens = Math.min(wanted, Math.max(OUTPUT_TOKENS.least, Math.floor(affordable)));
  const { system, turns, answer, tools } = request;
  const bytes = Buffer.byteLength(JSON.stringify([system, turns, answer, tools?.box.specs]));
  const inputTokens = bytes / BYTES_PER_TOKEN + ADDED_TOKENS;
  return {
    request: { ...request, maxOutputTokens },
    estimate: (inputTokens * price.input + maxOutputTokens * price.output) / MILLION,
    isShortened: maxOutputTokens < wanted,
  };
}
