import { z } from "zod";
import { messageOf } from "../../domain/errors.ts";
import type { ModelFailure } from "../../domain/review.ts";
import { neverConnected } from "../network/fetch.ts";
import { parseJson } from "../network/json.ts";
import type { FailedCall } from "./port.ts";

/** The variables are named in cures. An empty key is no key. */
export type Endpoint = {
  baseUrl: string;
  apiKey: string;
  baseUrlVariable: string;
  /** A variable, or a cloud's credentials in words. */
  credentials: string;
  modelVariable: string;
};

const MAX_QUOTED = 300;
export const SMALLER_PARTS = "Lower `review.partSize` in the policy.";
// Google words its per-minute limit as an exceeded quota too, so the word "quota" alone decides nothing.
export const OUT_OF_CREDIT =
  /insufficient_quota|credit.balance.(is too low|exhausted)|credits are depleted|billing_hard_limit|spend_limit|organization_usage_limit|specified (workspace )?API usage limits|limit: 0,/i;
export const TOO_LONG = /context.(length|window|size)|too (long|large)|maximum number of tokens/i;
const FILTERED =
  /"(content_filter|content_policy_violation|flagged_input)"|content filtering policy|prompt was flagged/i;
const BAD_KEY = /api.key.(not.valid|invalid|expired)/i;
export const NAMES_TOOLS = /\btool(s|_| )|function.call/i;

const StatedError = z.union([
  z
    .string()
    .min(1)
    .transform((message) => ({ message, code: undefined })),
  z.looseObject({ message: z.string(), code: z.int().min(400).max(599).optional().catch(undefined) }),
]);
/** OpenRouter puts an error that came midway beside the partial answer. */
const ErrorBody = z.union([
  z.object({ error: StatedError }).transform(({ error }) => error),
  z
    .object({ choices: z.tuple([z.object({ error: StatedError })]) })
    .transform(({ choices }) => choices[0].error),
]);

/** `text` is all that was said of the error, and none of the model's answer. */
type Fault = { status: number; headers: Headers; text: string; message: string };

export const passing = (kind: ModelFailure["kind"], message: string) => ({ kind, message, transient: true });
export const lasting = (kind: ModelFailure["kind"], message: string) => ({ kind, message, transient: false });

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
): FailedCall | undefined {
  const { ok, headers } = response;
  const json = parseJson(body);
  const stated = ErrorBody.safeParse(json).data;
  if (ok && stated === undefined && json !== undefined) return undefined;

  // Groq checks what the model wrote, and sends it as an error if it is unfit. That is paid for.
  if (stated && "failed_generation" in stated) {
    const failure = passing(
      "unavailable",
      `The model's provider withheld its reply (${quoted(stated.message, [])}).`,
    );
    return {
      failure,
      billed: "unknown",
      rejectsTools: /tool|function/i.test(stated.message),
      refusal: { status: response.status, text: stated.message },
    };
  }
  // A gateway that has already sent status 200 gives the real one as the error's code.
  const status = (ok && stated?.code) || response.status;
  const text = ok && stated ? JSON.stringify(stated) : body;
  const fault = { status, headers, text, message: stated?.message ?? body };
  const failure = ok && !stated ? unreadable(body, endpoint) : failureOfStatus(fault, endpoint);
  const mayHaveRun = ok && (stated ? failure.kind === "unavailable" : !body.trim());
  return mayHaveRun ? { failure, billed: "unknown" } : refused(failure, fault);
}

function refused(failure: ModelFailure, fault: Fault): FailedCall {
  const { status, text } = fault;
  const isAboutRequest =
    /^(rejected|unavailable)$/.test(failure.kind) && !BAD_KEY.test(text) && !OUT_OF_CREDIT.test(text);
  if (!isAboutRequest) return { failure, billed: "nothing" };
  // Endpoints have no common way to say that they take no tools, and some say it with a 404 or a 500.
  const rejectsTools = status === 400 || status === 422 || NAMES_TOOLS.test(text);
  return { failure, billed: "nothing", rejectsTools, refusal: { status, text } };
}

function unreadable(body: string, { baseUrlVariable }: Endpoint): ModelFailure {
  const what = body.trim() ? `a reply that is not JSON. Check ${baseUrlVariable}` : "an empty reply";
  return passing("unavailable", `The model's provider sent ${what}.`);
}

function failureOfStatus({ status, headers, text, message }: Fault, endpoint: Endpoint): ModelFailure {
  const detail = quoted(message, [endpoint.apiKey]);
  const cause = `(HTTP ${status}${detail && `: ${detail}`})`;
  if (FILTERED.test(text))
    return lasting("refused", `The provider's content filter stopped the request ${cause}.`);
  if (status === 402 || OUT_OF_CREDIT.test(text)) {
    return lasting(
      "rejected",
      `The model's quota is used up ${cause}. Check the account's plan and billing.`,
    );
  }
  const retryAfterMs = retryDelay(headers, text);
  const wait = retryAfterMs === undefined ? {} : { retryAfterMs };
  // OpenAI sends a 429 for one request that is over a whole minute's allowance, and no wait helps that.
  if (status === 429 && !/request too large/i.test(text)) {
    return { ...passing("rate-limited", `The model's rate limit was reached ${cause}.`), ...wait };
  }
  if (status === 408) return passing("timeout", `The model's provider timed out ${cause}.`);
  if (status < 300 || status === 409 || status >= 500)
    return { ...passing("unavailable", `The model is unavailable ${cause}.`), ...wait };
  return lasting(
    "rejected",
    `The model's provider rejected the request ${cause}. ${cure(status, text, endpoint)}`,
  );
}

export const TRY_DOCTOR = " `reeve doctor` tries it.";

function cure(status: number, body: string, endpoint: Endpoint): string {
  const { baseUrlVariable, credentials, modelVariable } = endpoint;
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return `Check ${credentials}.`;
  if (status === 413 || TOO_LONG.test(body)) return SMALLER_PARTS;
  if (body.includes("FAILED_PRECONDITION"))
    return "Check the account's billing, and that its region is served.";
  if (status < 400) return `Redirects are not followed: set ${baseUrlVariable} to the final address.`;
  if (status === 404 || status === 405) {
    return `Check the name in ${modelVariable}, and ${baseUrlVariable} if it is set: most end in /v1.`;
  }
  return `Check the model that ${modelVariable} names.${TRY_DOCTOR}`;
}

/** How the SDKs pass on an error that came inside a stream. Anthropic's own has a type in place of a status. */
const StreamedError = z.union([
  z.object({ message: z.string(), statusCode: z.int().min(400), responseBody: z.string().optional() }),
  z.object({ message: z.string(), type: z.string().endsWith("_error") }).transform(({ message, type }) => ({
    message,
    statusCode: type === "rate_limit_error" ? 429 : 500,
    responseBody: type,
  })),
]);

/** For a call that brought no response, one that the SDK could not read, or an error in a stream. */
export function failureOfError(error: unknown, endpoint: Endpoint): FailedCall {
  const streamed = StreamedError.safeParse(error).data;
  if (streamed) {
    const { message, statusCode: status, responseBody = "" } = streamed;
    const fault = { status, headers: new Headers(), text: `${message} ${responseBody}`, message };
    return refused(failureOfStatus(fault, endpoint), fault);
  }
  const { host } = new URL(endpoint.baseUrl);
  const said = StatedError.safeParse(error).data?.message ?? messageOf(error);
  const failure = passing(
    "unavailable",
    `No usable reply came from ${host} (${quoted(said, [endpoint.apiKey])}).`,
  );
  return { failure, billed: neverConnected(error) ? "nothing" : "unknown" };
}

/** A login may be renewed, or its server come back, with no change to Reeve's settings. */
export function failureOfSignIn(error: unknown, { apiKey, credentials }: Endpoint): ModelFailure {
  const cause = quoted(messageOf(error), [apiKey]);
  return passing("unavailable", `The model could not be called (${cause}). Check ${credentials}.`);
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
