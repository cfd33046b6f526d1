import type { Model, Price } from "./port.ts";

/** `input` includes what was read from the cache and what was written to it. */
export type Tokens = { input?: number; output?: number; cacheRead?: number; cacheWrite?: number };

const LISTED_CACHE_READ = 0.1;
const CACHE_WRITE = 1.25;

/** List prices. Cached input costs a tenth unless stated. Surcharges for very long prompts are not counted. */
const LIST_PRICES = new Map<string, Price>([
  ["anthropic/claude-haiku-4-5", { input: 1, output: 5 }],
  ["anthropic/claude-sonnet-4-6", { input: 3, output: 15 }],
  ["anthropic/claude-sonnet-5", { input: 2, output: 10 }],
  ["anthropic/claude-sonnet-5-5", { input: 2, output: 10 }],
  ["anthropic/claude-opus-4-6", { input: 5, output: 25 }],
  ["anthropic/claude-opus-4-7", { input: 5, output: 25 }],
  ["anthropic/claude-opus-5", { input: 5, output: 25 }],
  ["anthropic/claude-opus-5-5", { input: 4, output: 20 }],
  ["openai/gpt-4.1", { input: 2, output: 8, cachedInput: 0.5 }],
  ["openai/gpt-5-mini", { input: 0.25, output: 2 }],
  ["openai/gpt-5.2", { input: 1.75, output: 14 }],
  ["openai/gpt-5.4", { input: 2.5, output: 15 }],
  ["openai/gpt-5.4-mini", { input: 0.75, output: 4.5 }],
  ["openai/gpt-5.5", { input: 5, output: 30 }],
  ["google/gemini-2.5-flash", { input: 0.3, output: 2.5 }],
  ["google/gemini-2.5-pro", { input: 1.25, output: 10 }],
  ["google/gemini-3.5-flash", { input: 1.5, output: 9 }],
]);

const SNAPSHOT_DATE = /-\d{4}-?\d\d-?\d\d$/;

export function listPrice(model: string): Price | undefined {
  const price = LIST_PRICES.get(model.replace(SNAPSHOT_DATE, ""));
  return price && { cachedInput: price.input * LISTED_CACHE_READ, ...price };
}

/** That of the dearest listed models. A loopback address is no sign of a free one: it may be a proxy's. */
export const ASSUMED_PRICE = { input: 5, output: 30 };

/** `howToSet` is the setting that would hold the real price, up to its value. */
export function assumedPrice(model: string, howToSet = "REEVE_MODEL_PRICE="): Price {
  const { input, output } = ASSUMED_PRICE;
  const fact = `The price of ${model} is not known, so caps count $${input} in and $${output} out a million tokens.`;
  const cure = `Set the real one, as in \`${howToSet}3,15\`, or \`${howToSet}0,0\` if it is free.`;
  return { ...ASSUMED_PRICE, assumed: `${fact} ${cure}` };
}

export const priceForCaps = ({ name, price }: Model): Price => price ?? assumedPrice(name);

/** Changes with the model's name or price. Either may let a call through that a cap had stopped. */
export const nameAndPrice = (model: Model): string => `${model.name} ${JSON.stringify(priceForCaps(model))}`;

/** Null when the price or a count is not known. */
export function costOf(price: Price, tokens: Tokens): number | null {
  const { input, output } = tokens;
  if (price.assumed || input === undefined || output === undefined) return null;
  return dollarsFor(price, { ...tokens, input, output });
}

export function dollarsFor(price: Price, tokens: Tokens & { input: number; output: number }): number {
  const { input, output, cacheRead = 0, cacheWrite = 0 } = tokens;
  const uncached = Math.max(0, input - cacheRead - cacheWrite);
  const fresh = (uncached + cacheWrite * CACHE_WRITE) * price.input;
  return (fresh + cacheRead * (price.cachedInput ?? price.input) + output * price.output) / 1_000_000;
}
