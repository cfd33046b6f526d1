import { z } from "zod";
import { messageOf } from "../domain/errors.ts";
import type { ModelFailure } from "../domain/review.ts";
import { parseJson } from "./json.ts";

/** The variables are named in cures. An empty key is no key. */
export type Endpoint = {
  baseUrl: string;
  apiKey: string;
  baseUrlVariable: string;
  keyVariable: string;
  modelVariable: string;
};

const MAX_QUOTED = 300;
const SMALLER_PARTS = "Lower `review.partSize` in the policy.";
// Google words its per-minute limit as an exceeded quota too, so the word "quota" alone decides nothing.
export const OUT_OF_CREDIT = /insufficient_quota|credit balance is too low|billing_hard_limit|spend_limit/i;
export const TOO_LONG = /context.(length|window|size)|too (long|large)|maximum number of tokens/i;
const BAD_KEY = /api.key.(not.valid|invalid|expired)/i;
const NAMES_TOOLS = /\btool(s|_| )|function.call/i;
const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;

const ErrorBody = z.object({
  error: z.union([z.string().min(1), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

const passing = (kind: ModelFailure["kind"], message: string) => ({ kind, message, transient: true });
const lasting = (kind: ModelFailure["kind"], message: string) => ({ kind, message, transient: false });

export function timedOut(seconds: number): ModelFailure {
  return passing(
    "timeout",
    `The model gave no answer in ${seconds} s. If it is slow, raise REEVE_MODEL_TIMEOUT.`,
  );
}

/** Undefined for a response that may hold an answer. */
export function failureOfResponse(
  response: Response,
  body: string,
  endpoint: Endpoint,
): ModelFailure | undefined {
  const { status, ok, headers } = response;
  const json = parseJson(body);
  const stated = ErrorBody.safeParse(json).data?.error;
  if (ok && stated === undefined) {
    if (json !== undefined) return undefined;
    const what = body.trim()
      ? `a reply that is not JSON. Check ${endpoint.baseUrlVariable}`
      : "an empty reply";
    return passing("unavailable", `The model's provider sent ${what}.`);
  }

  const detail = quoted(stated ?? body, [endpoint.apiKey]);
  const cause = `(HTTP ${status}${detail && `: ${detail}`})`;
  if (status === 402 || OUT_OF_CREDIT.test(body)) {
    return lasting(
      "rejected",
      `The model's quota is used up ${cause}. Check the account's plan and billing.`,
    );
  }
  const retryAfterMs = retryDelay(headers, body);
  const wait = retryAfterMs === undefined ? {} : { retryAfterMs };
  if (status === 429) {
    return { ...passing("rate-limited", `The model's rate limit was reached ${cause}.`), ...wait };
  }
  if (status === 408) return passing("timeout", `The model's provider timed out ${cause}.`);
  if (ok || status >= 500)
    return { ...passing("unavailable", `The model is unavailable ${cause}.`), ...wait };
  if (/"content_(filter|policy_violation)"/.test(body)) {
    return lasting("refused", `The provider's content filter stopped the request ${cause}.`);
  }
  return lasting(
    "rejected",
    `The model's provider rejected the request ${cause}. ${cure(status, body, endpoint)}`,
  );
}

function cure(status: number, body: string, endpoint: Endpoint): string {
  const { baseUrlVariable, keyVariable, modelVariable } = endpoint;
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return `Check ${keyVariable}.`;
  if (status === 413 || TOO_LONG.test(body)) return SMALLER_PARTS;
  if (status < 400) return `Redirects are not followed: set ${baseUrlVariable} to the final address.`;
  if (status === 404 || status === 405) {
    return `Check the name in ${modelVariable}, and ${baseUrlVariable} if it is set: most end in /v1.`;
  }
  return `Check that ${modelVariable} names a model that can answer to a JSON Schema.`;
}

/** Endpoints have no common way to say that they take no tools, and some say it with a 404 or a 500. */
export function blamesTools({ kind }: ModelFailure, { status }: Response, body: string): boolean {
  if (kind !== "rejected" && kind !== "unavailable") return false;
  if (BAD_KEY.test(body) || OUT_OF_CREDIT.test(body)) return false;
  return status === 400 || status === 422 || NAMES_TOOLS.test(body);
}

/** Whether the request cannot have reached the provider. */
export function neverConnected(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && NO_CONNECTION.test(String(error.code))) || neverConnected(error.cause);
}

/** For a call that brought no response, or one that the SDK could not read. */
export function failureOfError(error: unknown, endpoint: Endpoint): ModelFailure {
  const { host } = new URL(endpoint.baseUrl);
  return passing(
    "unavailable",
    `No usable reply came from ${host} (${quoted(messageOf(error), [endpoint.apiKey])}).`,
  );
}

/** Undefined when the model finished of its own accord. */
export function failureOfEnding(
  ending: { unified: string; raw?: string },
  hasContent: boolean,
): ModelFailure | undefined {
  if (ending.unified === "content-filter") {
    return lasting("refused", "The model refused to answer, or its provider's content filter stopped it.");
  }
  if (ending.unified === "length") {
    return lasting("cut-off", `The model's answer was cut off at its length limit. ${SMALLER_PARTS}`);
  }
  // Compatible servers have their own words for a normal end, or none, so an unknown one with text is let by.
  const broke =
    ending.unified === "error" || ending.raw === "error" || (ending.unified !== "stop" && !hasContent);
  return broke ? passing("unavailable", "The model stopped before it had answered.") : undefined;
}

function retryDelay(headers: Headers, body: string): number | undefined {
  const after = headers.get("retry-after") ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? "";
  const sent = Date.parse(headers.get("date") ?? "") || Date.now();
  return [Number(headers.get("retry-after-ms")), Number(after) * 1000, Date.parse(after) - sent].find(
    (delay) => Number.isFinite(delay) && delay > 0,
  );
}

/** Providers echo a key that they reject. */
export function quoted(text: string, keys: string[]): string {
  const keyless = keys.filter(Boolean).reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
  const line = keyless.replace(/[\s\p{C}]+/gu, " ").trim();
  return line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line;
}
