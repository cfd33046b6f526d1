import { readUpTo } from "../domain/read-up-to.ts";
import type { Usage } from "../domain/review.ts";
import { failureOfEnding } from "./endings.ts";
import {
  type Endpoint,
  failureOfError,
  failureOfResponse,
  lasting,
  neverConnected,
  TOO_LONG,
  timedOut,
} from "./failures.ts";
import { fetchWaiting } from "./patient-fetch.ts";
import {
  type FailedCall,
  MAX_REPLY_BYTES,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Price,
} from "./port.ts";
import { costOf, type Tokens } from "./prices.ts";
import type { CallOptions, Provider, SdkResult } from "./providers.ts";
import { callOf, toolUseOf } from "./sdk-call.ts";

type Settings = Endpoint & {
  provider: Provider;
  model: string;
  timeoutSeconds: number;
  price: Price;
};

/** OpenAI takes no lower limit. */
const SHORTEST_ANSWER = 16;

const TOO_MUCH: FailedCall = {
  failure: lasting(
    "malformed",
    `The model's provider sent over ${MAX_REPLY_BYTES / 1e6} MB, more than any answer needs.`,
  ),
  billed: "unknown",
};

/** A provider's API as a `Model`. Its SDK is loaded by the first question. */
export function sdkModel(settings: Settings): Model {
  const { provider, model, price } = settings;
  return { name: `${provider.id}/${model}`, price, ask: (request) => ask(settings, request) };
}

/** A request that is turned down costs nothing, so a server that does not take its limit is asked again. */
async function ask(settings: Settings, request: ModelRequest): Promise<ModelReply> {
  const { provider, price } = settings;
  // On a free server a limit saves nothing, and some cut the prompt to leave room for it.
  const wanted = provider.service || price.output > 0 ? request.maxOutputTokens : undefined;
  const limit = request.isOnlyCounted ? SHORTEST_ANSWER : wanted;
  if (!limit) return call(settings, request);

  let reply = await call(settings, request, { maxOutputTokens: limit });
  if (provider.service && !price.assumed) return reply;
  // OpenAI's newer models know it by another name.
  if (provider.otherLimit && badRequestIn(reply)?.includes("max_completion_tokens"))
    reply = await call(settings, request, provider.otherLimit(limit));
  // Many reject a limit that is above their own, and the lower one then bounds the answer.
  return badRequestIn(reply) ? call(settings, request) : reply;
}

/** What the server said, if it turned the request down for something in it. */
function badRequestIn(reply: ModelReply): string | undefined {
  if (!("failure" in reply) || reply.billed !== "nothing" || reply.failure.kind !== "rejected") return;
  return reply.rejectsTools || TOO_LONG.test(reply.failure.message) ? reply.failure.message : undefined;
}

async function call(settings: Settings, request: ModelRequest, limit?: CallOptions): Promise<ModelReply> {
  const { provider, baseUrl, apiKey, timeoutSeconds, price } = settings;
  const http = judgingFetch(settings);
  let abortSignal: AbortSignal | undefined;
  try {
    const model = await provider.load(settings.model, { baseURL: baseUrl, apiKey, fetch: http.fetch });
    abortSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    // Unlike `generateText`, this neither retries, logs, nor throws away an answer that could be repaired.
    const result = await model.doGenerate({ ...callOf(request, provider), ...limit, abortSignal });
    const usage = oneCall(price, tokensOf(result));
    const refusal = http.refusal();
    if (refusal) return usage.inputTokens > 0 ? { usage, failure: refusal.failure } : { usage, ...refusal };

    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    const toolUse = toolUseOf(result.content, provider);
    const failure = failureOfEnding(result, text !== "" || toolUse !== undefined);
    return failure ? { usage, failure } : { usage, text, ...(toolUse && { toolUse }) };
  } catch (error) {
    const usage = oneCall(price, { input: 0, output: 0 });
    if (abortSignal?.aborted) return { usage, failure: timedOut(timeoutSeconds), billed: "unknown" };
    const billed = neverConnected(error) ? "nothing" : "unknown";
    return { usage, ...(http.refusal() ?? { failure: failureOfError(error, settings), billed }) };
  }
}

/** The SDKs each report HTTP faults in their own way, and some miss an error sent with status 200. */
function judgingFetch(settings: Settings) {
  const send = fetchWaiting(settings.timeoutSeconds);
  let refusal: FailedCall | undefined;
  const judged: typeof fetch = async (url, init) => {
    // A redirect would carry the key's header to another host.
    const response = await send(url, { ...init, redirect: "manual" });
    const body = await readUpTo(response, MAX_REPLY_BYTES);
    refusal = body ? failureOfResponse(response, new TextDecoder().decode(body), settings) : TOO_MUCH;
    return new Response(body?.length ? body : null, response);
  };
  return { fetch: judged, refusal: () => refusal };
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
