import type { Env } from "../../../domain/env.ts";
import type { Usage } from "../../../domain/review.ts";
import type { Effort } from "../effort.ts";
import { type Endpoint, failureOfError, failureOfSignIn } from "../failures.ts";
import type { Model, ModelReply, ModelRequest, Price } from "../port.ts";
import { costOf, type Tokens } from "../prices.ts";
import type { Provider } from "../providers.ts";
import { callOf, textOf, toolUseOf } from "./call.ts";
import { concessionTo, type Features } from "./concessions.ts";
import type { Dialect } from "./dialects.ts";
import { failureOfEnding } from "./endings.ts";
import { Exchange, fetchInExchange } from "./exchange.ts";
import type { SdkCall, SdkModel, SdkResult } from "./sdk.ts";
import { afterCacheIsWritten } from "./shared-cache.ts";
import { collected, StreamError } from "./stream.ts";

type Settings = Endpoint & {
  provider: Provider;
  model: string;
  effort: Effort | undefined;
  timeoutSeconds: number;
  price: Price;
  env: Env;
  fetch: typeof fetch;
};

/** OpenAI takes no lower limit. */
const SHORTEST_ANSWER = 16;

/** A provider's API as a `Model`. Its SDK is loaded by the first question. */
export function apiModel(settings: Settings): Model {
  const { provider, model, price, baseUrl, apiKey } = settings;
  const dialect = provider.dialect(model);
  const isCompatible = !provider.service && !provider.cloud;
  const accepted: Features = {
    format: "schema",
    effort: settings.effort,
    limit: "max_tokens",
    // Local servers' streams vary too much in how they report tool calls and usage.
    isStreamed: !isCompatible,
    hasSystemRole: true,
  };
  let sdk: Promise<SdkModel> | undefined;

  /** A request that is turned down costs nothing, so it is sent again without what the server does not take. */
  async function negotiate(request: ModelRequest, onReply: () => void): Promise<ModelReply> {
    sdk ??= provider.load(model, { baseURL: baseUrl, apiKey, fetch: fetchInExchange }, settings);
    const loaded = sdk;
    // On a free server a limit saves nothing, and some cut the prompt to leave room for it.
    const wanted = isCompatible && price.output === 0 ? undefined : request.maxOutputTokens;
    let limit = request.isOnlyCounted ? SHORTEST_ANSWER : wanted;
    const features = { ...accepted };
    const learned: Partial<Features> = {};
    // What is refused after a round of tools was taken before it, so the fault is this conversation's.
    const mayLearn = request.turns.every(({ role }) => role !== "tools");
    for (;;) {
      const call = callOf({ ...request, maxOutputTokens: limit }, dialect, features);
      const reply = await send(loaded, call, {
        ...settings,
        dialect,
        isStreamed: features.isStreamed,
        onReply,
      });
      if (!("failure" in reply)) Object.assign(accepted, learned);
      // The clouds' libraries wait for a token for ever, and would have each later call wait for the same one.
      else if (reply.failure.kind === "timeout" && reply.billed === "nothing") sdk = undefined;
      if (!("failure" in reply) || !reply.refusal) return reply;
      // An answer that is cut short on purpose fits no schema. Any other that was paid for needs a new reservation.
      if (reply.billed !== "nothing" && !request.isOnlyCounted) return reply;

      // Where the API demands a limit, the dialect's own would take the place of the budget's.
      const mayDropLimit =
        features.limit !== "unsent" && !request.isOnlyCounted && !dialect.options?.maxOutputTokens;
      const sent = {
        format: call.responseFormat !== undefined,
        limit: mayDropLimit ? limit : undefined,
        isCompatible,
      };
      const concession = concessionTo(reply.refusal, features, sent);
      const mayBeTooShort = request.isOnlyCounted && reply.refusal.status < 500;
      if (!concession)
        return mayBeTooShort ? negotiate({ ...request, isOnlyCounted: false }, onReply) : reply;
      Object.assign(features, concession.change);
      limit = concession.limit ?? limit;
      if (concession.isLasting && mayLearn) Object.assign(learned, concession.change);
    }
  }

  async function ask(request: ModelRequest): Promise<ModelReply> {
    if (!dialect.cacheMark) return negotiate(request, () => {});
    const release = await afterCacheIsWritten(`${baseUrl} ${model}`, request);
    return negotiate(request, release).finally(release);
  }
  return { name: `${provider.id}/${model}`, price, ask };
}

type Sending = Settings & { dialect: Dialect; isStreamed: boolean; onReply(): void };

async function send(sdk: Promise<SdkModel>, call: SdkCall, sending: Sending): Promise<ModelReply> {
  const { price, isStreamed } = sending;
  const exchange = new Exchange(sending);
  try {
    const result = await Promise.race([resultOf(sdk, call, exchange, isStreamed), exchange.abandoned]);
    const usage = oneCall(price, tokensOf(result));
    const { fault } = exchange;
    if (fault) return usage.inputTokens > 0 ? { usage, failure: fault.failure } : { usage, ...fault };

    const text = textOf(result);
    const toolUse = toolUseOf(result, sending.dialect);
    const failure = failureOfEnding(result, text !== "" || toolUse !== undefined);
    if (!failure) return { usage, text, ...(toolUse && { toolUse }) };
    // A stream that breaks off may have counted only its start.
    const { unified, raw } = result.finishReason;
    return { usage, failure, ...(unified === "other" && !raw && { billed: "unknown" }) };
  } catch (error) {
    const usage = oneCall(price, { input: 0, output: 0 });
    if (exchange.fault) return { usage, ...exchange.fault };
    if (!exchange.isSent) return { usage, failure: failureOfSignIn(error, sending), billed: "nothing" };
    if (error instanceof StreamError)
      return { usage, failure: failureOfError(error.cause, sending).failure, billed: "unknown" };
    return { usage, ...failureOfError(error, sending) };
  } finally {
    exchange.end();
  }
}

/** Unlike `generateText`, this neither retries, logs, nor throws away an answer that could be repaired. */
async function resultOf(sdk: Promise<SdkModel>, call: SdkCall, exchange: Exchange, isStreamed: boolean) {
  const model = await sdk;
  const options = { ...call, abortSignal: exchange.signal };
  if (isStreamed) {
    try {
      const { stream } = await model.doStream({ ...options, includeRawChunks: true });
      if (!exchange.whole) return await collected(stream);
    } catch (error) {
      if (!exchange.whole) throw error;
    }
  }
  // A reply that has already come whole is read again, and nothing is sent.
  return model.doGenerate(options);
}

function tokensOf({ usage }: SdkResult): Tokens {
  const { total: counted = 0, cacheRead = 0, cacheWrite } = usage.inputTokens;
  // Some compatible servers leave out of the prompt's count what came from their cache.
  const input = cacheRead > counted ? counted + cacheRead : counted;
  // No prompt is empty: the SDKs, and some servers, put 0 for a count that is missing.
  if (!input) return { output: usage.outputTokens.total };
  // Some compatible servers count thinking only in the total.
  const total = usage.raw?.total_tokens;
  const output =
    typeof total === "number"
      ? Math.max(total - input, usage.outputTokens.total ?? 0)
      : usage.outputTokens.total;
  return { input, cacheRead, cacheWrite, output };
}

function oneCall(price: Price, tokens: Tokens): Usage {
  return {
    calls: 1,
    inputTokens: tokens.input ?? 0,
    outputTokens: tokens.output ?? 0,
    costUsd: costOf(price, tokens),
  };
}
