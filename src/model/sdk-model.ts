import type { Usage } from "../domain/review.ts";
import {
  blamesTools,
  type Endpoint,
  failureOfEnding,
  failureOfError,
  failureOfResponse,
  neverConnected,
  timedOut,
} from "./failures.ts";
import type { FailedCall, Model, ModelReply, ModelRequest, Price } from "./port.ts";
import { costOf, type Tokens } from "./prices.ts";
import type { Provider } from "./providers.ts";
import { callOf, toolUseOf } from "./sdk-call.ts";

type Settings = Endpoint & {
  provider: Provider;
  model: string;
  timeoutSeconds: number;
  price: Price | undefined;
};

/** A provider's API as a `Model`. Its SDK is loaded by the first question. */
export function sdkModel(settings: Settings): Model {
  const { provider, model, price } = settings;
  return { name: `${provider.id}/${model}`, price, ask: (request) => ask(settings, request) };
}

async function ask(settings: Settings, request: ModelRequest): Promise<ModelReply> {
  const { provider, baseUrl, apiKey, timeoutSeconds, price } = settings;
  const http = judgingFetch(settings);
  let abortSignal: AbortSignal | undefined;
  try {
    const model = await provider.load(settings.model, { baseURL: baseUrl, apiKey, fetch: http.fetch });
    abortSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    // Unlike `generateText`, this neither retries, logs, nor throws away an answer that could be repaired.
    const result = await model.doGenerate({ ...callOf(request, provider), abortSignal });
    const { total: input, cacheRead, cacheWrite } = result.usage.inputTokens;
    const usage = oneCall(price, { input, cacheRead, cacheWrite, output: result.usage.outputTokens.total });
    const refusal = http.refusal();
    if (refusal) return usage.inputTokens > 0 ? { usage, failure: refusal.failure } : { usage, ...refusal };

    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    const toolUse = toolUseOf(result.content, provider);
    const failure = failureOfEnding(result.finishReason, text !== "" || toolUse !== undefined);
    return failure ? { usage, failure } : { usage, text, ...(toolUse && { toolUse }) };
  } catch (error) {
    const usage = oneCall(price, { input: 0, output: 0 });
    if (abortSignal?.aborted) return { usage, failure: timedOut(timeoutSeconds), billed: "unknown" };
    const billed = neverConnected(error) ? "nothing" : "unknown";
    return { usage, ...(http.refusal() ?? { failure: failureOfError(error, settings), billed }) };
  }
}

/** The SDKs each report HTTP faults in their own way, and some miss an error sent with status 200. */
function judgingFetch(endpoint: Endpoint) {
  let refusal: FailedCall | undefined;
  const judged: typeof fetch = async (url, init) => {
    // A redirect would carry the key's header to another host.
    const response = await fetch(url, { ...init, redirect: "manual" });
    const body = await response.clone().text();
    const failure = failureOfResponse(response, body, endpoint);
    refusal = failure && { failure, billed: "nothing", rejectsTools: blamesTools(failure, response, body) };
    return response;
  };
  return { fetch: judged, refusal: () => refusal };
}

function oneCall(price: Price | undefined, tokens: Tokens): Usage {
  return {
    calls: 1,
    inputTokens: tokens.input ?? 0,
    outputTokens: tokens.output ?? 0,
    costUsd: costOf(price, tokens),
  };
}
