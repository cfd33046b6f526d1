import type { Model, Price } from "./port.ts";
import { lookUpPrice } from "./price-library.ts";

/** `input` includes what was read from the cache and what was written to it. */
export type Tokens = { input?: number; output?: number; cacheRead?: number; cacheWrite?: number };

const CACHE_WRITE = 1.25;

/** `name` is PROVIDER/MODEL. With `baseUrl`, a known hosted service's own price is found too. */
export function listPrice(name: string, baseUrl?: string): Price | undefined {
  const [provider = "", ...model] = name.split("/");
  const listed = lookUpPrice(provider, model.join("/"), baseUrl);
  // An Azure deployment's name is its user's choice, so it may raise the price but never lower it.
  if (listed?.seller === "azure" && listed.price.output <= ASSUMED_PRICE.output) return undefined;
  return listed?.price;
}

/** Above that of most models. A loopback address is no sign of a free one: it may be a proxy's. */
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
  const rates = price.long && input > price.long.above ? price.long : price;
  const fresh = uncached * rates.input + cacheWrite * (rates.cacheWrite ?? rates.input * CACHE_WRITE);
  return (fresh + cacheRead * (rates.cachedInput ?? rates.input) + output * rates.output) / 1_000_000;
}
