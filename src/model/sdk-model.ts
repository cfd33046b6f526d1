import type { ModelFailure, Usage } from "../domain/review.ts";
import { type Endpoint, failureOfEnding, failureOfError, failureOfResponse, timedOut } from "./failures.ts";
import type { Model, ModelReply, ModelRequest } from "./port.ts";
import { costOf, type Price } from "./prices.ts";
import type { Provider, SdkCall } from "./providers.ts";

type Settings = Endpoint & {
  provider: Provider;
  model: string;
  timeoutSeconds: number;
  price: Price | undefined;
};

/** A provider's API as a `Model`. Its SDK is loaded by the first question. */
export function sdkModel(settings: Settings): Model {
  return { name: `${settings.provider.id}/${settings.model}`, ask: (request) => ask(settings, request) };
}

async function ask(settings: Settings, request: ModelRequest): Promise<ModelReply> {
  const { provider, baseUrl, apiKey, timeoutSeconds, price } = settings;
  const http = judgingFetch(settings);
  let abortSignal: AbortSignal | undefined;
  try {
    const model = await provider.load(settings.model, { baseURL: baseUrl, apiKey, fetch: http.fetch });
    abortSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    // Unlike `generateText`, this neither retries, logs, nor throws away an answer that could be repaired.
    const result = await model.doGenerate({ ...provider.callOptions, ...callOf(request), abortSignal });
    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    const usage = oneCall(price, result.usage.inputTokens.total, result.usage.outputTokens.total);
    const failure = http.failure() ?? failureOfEnding(result.finishReason, text);
    return failure ? { usage, failure } : { usage, text };
  } catch (error) {
    const failure = abortSignal?.aborted
      ? timedOut(timeoutSeconds)
      : (http.failure() ?? failureOfError(error, settings));
    return { usage: oneCall(price, 0, 0), failure };
  }
}

/** The SDKs each report HTTP faults in their own way, and some miss an error sent with status 200. */
function judgingFetch(endpoint: Endpoint) {
  let failure: ModelFailure | undefined;
  const judged: typeof fetch = async (url, init) => {
    // A redirect would carry the key's header to another host.
    const response = await fetch(url, { ...init, redirect: "manual" });
    failure = failureOfResponse(response, await response.clone().text(), endpoint);
    return response;
  };
  return { fetch: judged, failure: () => failure };
}

function callOf({ system, turns, answer }: ModelRequest): SdkCall {
  return {
    prompt: [
      { role: "system", content: system },
      ...turns.map(({ role, text }) => ({ role, content: [{ type: "text" as const, text }] })),
    ],
    responseFormat: { type: "json", name: answer.name, schema: answer.schema },
  };
}

function oneCall(price: Price | undefined, input?: number, output?: number): Usage {
  return {
    calls: 1,
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    costUsd: costOf(price, input, output),
  };
}
