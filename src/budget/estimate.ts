import type { Model, ModelReply, ModelRequest, Price } from "../adapters/model/port.ts";
import { dollarsFor, priceForCaps } from "../adapters/model/prices.ts";

/** Code and prose take three to four. */
const BYTES_PER_TOKEN = 2;
/** Providers add instructions of their own for tools and schemas. */
const ADDED_TOKENS = 1_000;
const OUTPUT_TOKENS = { least: 4_000, most: 32_000 };
const SHARE_FOR_ONE_ANSWER = 1 / 4;

/** A call before it is made. `estimate` is the most that it should cost at `price`. */
export type Bounded = { request: ModelRequest; price: Price; estimate: number; isShortened: boolean };

/**
 * The request with a limit on its answer, and what it may then cost. The limit shrinks with the cap:
 * the longest answer alone would be over a small one, and no call could ever be made.
 */
export function bounded(asked: ModelRequest, model: Model, cap = Infinity): Bounded {
  const price = priceForCaps(model);
  const share = cap * SHARE_FOR_ONE_ANSWER;
  const affordable = price.output > 0 ? share / dollarsFor(price, { input: 0, output: 1 }) : Infinity;
  const wanted = asked.maxOutputTokens ?? OUTPUT_TOKENS.most;
  const output = Math.min(wanted, Math.max(OUTPUT_TOKENS.least, Math.round(affordable)));
  const isShortened = output < wanted;
  const request = { ...asked, maxOutputTokens: output };
  const estimate = dollarsFor(price, { input: inputTokensOf(asked), output });

  const { tools } = asked;
  const isOpenEnded = model.looksUpAlone && tools?.mayCall && !tools.box.canEdit;
  if (!isOpenEnded || estimate === 0) return { request, price, estimate, isShortened };
  const maxDollars = asked.maxDollars ?? Math.max(estimate, share);
  return { request: { ...request, maxDollars }, price, estimate: maxDollars, isShortened };
}

/** What a call counts against a cap. One whose bill is not known counts at the most that it should have cost. */
export function countedDollars({ request, price, estimate }: Bounded, reply: ModelReply): number {
  const billed = "failure" in reply ? reply.billed : undefined;
  if (billed) return billed === "nothing" ? 0 : estimate;
  const { calls, inputTokens: input, outputTokens: output, costUsd, fallback } = reply.usage;
  if (costUsd !== null) return costUsd;
  if (!price.assumed) return estimate;
  // After an outage, the tokens are only those of the call that was answered.
  if (input > 0 && output > 0) return (fallback && calls > 1 ? 2 : 1) * dollarsFor(price, { input, output });
  if ("failure" in reply) return estimate;
  // At the longest answer each, a server that reports no usage could not finish one review.
  const said = tokensIn([reply.text, reply.toolUse?.calls]);
  return calls * dollarsFor(price, { input: inputTokensOf(request), output: said + OUTPUT_TOKENS.least });
}

const tokensIn = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN;

function inputTokensOf({ system, turns, answer, tools }: ModelRequest): number {
  return tokensIn([system, turns, answer, tools?.box.specs]) + ADDED_TOKENS;
}
