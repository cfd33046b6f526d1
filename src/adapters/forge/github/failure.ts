import { z } from "zod";
import { messageOf, ServiceError } from "../../../domain/errors.ts";
import type { Outcome } from "../port.ts";
import { DONE } from "../refusals.ts";
import { UNSTATED_WAIT_MS } from "../retry.ts";

const LONGEST_QUOTE = 400;

export const ReplyHeaders = z.record(z.string(), z.coerce.string());
type ReplyHeaders = z.infer<typeof ReplyHeaders>;

/** GitHub's words for the limit on creating content. */
const TOO_QUICK = /was submitted too quickly/i;

const GraphqlFault = z.object({
  message: z.string(),
  type: z.string().optional(),
  path: z.array(z.union([z.string(), z.number()])).default([]),
});
export type GraphqlFault = z.infer<typeof GraphqlFault>;
export const GraphqlReply = z.object({
  data: z.unknown().optional(),
  errors: z.array(GraphqlFault).default([]),
});

export function isLimitFault({ type = "", message }: GraphqlFault): boolean {
  return type.startsWith("RATE_LIMIT") || /secondary rate limit/i.test(message) || TOO_QUICK.test(message);
}

const FailedRequest = z.object({
  response: z.object({ status: z.number(), headers: ReplyHeaders, data: z.unknown() }),
});

const Detail = z.union([
  z.string(),
  z
    .object({ message: z.string().optional(), code: z.string().optional() })
    .transform(({ message, code }) => message ?? code ?? ""),
]);
const ErrorBody = z.object({ message: z.string().default(""), errors: z.array(Detail).catch([]) });

/** GitHub answered, and the answer was an error. */
export class GitHubError extends ServiceError {
  readonly status: number;
  /** GitHub's own words. */
  readonly said: string;
  readonly body: unknown;

  constructor(what: string, status: number, said: string, headers: ReplyHeaders, body?: unknown) {
    super({
      message: `GitHub answered ${status} to ${what}: ${said}.${cureFor(status, headers)}`,
      transient: status >= 500 || status === 408,
    });
    this.status = status;
    this.said = said;
    this.body = body;
  }
}

/** Turns an answer with one of these statuses into a value, and lets every other failure through. */
export function onStatus<T>(statuses: number[], handle: (error: GitHubError) => T) {
  return (error: unknown): T => {
    if (error instanceof GitHubError && statuses.includes(error.status)) return handle(error);
    throw error;
  };
}

export function failureOf(what: string, error: unknown): ServiceError {
  if (error instanceof ServiceError) return error;
  const response = FailedRequest.safeParse(error).data?.response;
  if (!response) {
    return new ServiceError({
      message: `GitHub did not answer ${what}: ${messageOf(error)}.`,
      transient: true,
    });
  }
  const { status, headers, data } = response;
  const said = wordsOf(data);
  const mentionsLimit =
    "retry-after" in headers || headers["x-ratelimit-remaining"] === "0" || /rate limit/i.test(said);
  const isLimited =
    status === 429 ||
    (status === 403 && mentionsLimit) ||
    (status === 422 && TOO_QUICK.test(said)) ||
    // The pacing plugin throws GraphQL's answer, with its status of 200.
    GraphqlReply.safeParse(data).data?.errors.some(isLimitFault);
  if (isLimited) return rateLimited(what, headers);
  return new GitHubError(what, status, said, headers, data);
}

export function rateLimited(what: string, headers: ReplyHeaders): ServiceError {
  const retryAfterMs = waitOf(headers);
  return new ServiceError({
    message: `GitHub's rate limit stopped ${what}. Try again in ${Math.ceil(retryAfterMs / 1000)} s.`,
    transient: true,
    retryAfterMs,
  });
}

function waitOf(headers: ReplyHeaders): number {
  const stated = Number(headers["retry-after"]);
  if (stated >= 0) return stated * 1000;
  const reset = Number(headers["x-ratelimit-reset"]) * 1000;
  if (headers["x-ratelimit-remaining"] !== "0" || Number.isNaN(reset)) return UNSTATED_WAIT_MS;
  // The reset time is by GitHub's clock, which may not agree with this machine's.
  const now = Date.parse(headers.date ?? "") || Date.now();
  return Math.max(reset - now, 0) + 1000;
}

function wordsOf(data: unknown): string {
  const body = ErrorBody.safeParse(data).data;
  const words = body ? [body.message, ...body.errors].filter(Boolean).join(": ") : "";
  return (
    words
      .slice(0, LONGEST_QUOTE)
      .replace(/\s+/g, " ")
      .replace(/[. ]+$/, "") || "no reason given"
  );
}

function cureFor(status: number, headers: ReplyHeaders): string {
  if (status === 401) {
    return " Check that GITHUB_TOKEN has not expired, or that REEVE_APP_ID and REEVE_APP_PRIVATE_KEY belong to one App.";
  }
  if (status < 400) return " What it names has moved, and Reeve does not write to the new place.";
  if (status !== 403 && status !== 404) return "";
  const needed = headers["x-accepted-github-permissions"];
  const access = needed ? `the permission ${needed}` : "write access to the repository";
  return ` ${status === 404 ? "If it exists, give" : "Give"} the token or App ${access}.`;
}

export function parseReply<T>(what: string, schema: z.ZodType<T>, data: unknown): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join(".") || "the top";
  throw new ServiceError({
    message: `GitHub's answer to ${what} is not in the expected form, at ${place}. If this lasts, check GITHUB_API_URL.`,
    transient: true,
    cause: parsed.error,
  });
}

/** Takes one field out of an object. */
export const fieldOf = <T>(name: string, schema: z.ZodType<T>) =>
  z
    .record(z.string(), z.unknown())
    .transform((fields) => fields[name])
    .pipe(schema);

export function noNextPage(): ServiceError {
  return new ServiceError({ message: "GitHub gave no way to the next page of a list.", transient: true });
}

/** `explain` is given the answers with these statuses, which are GitHub's rules at work and no fault. */
export function outcomeOf(
  write: Promise<unknown>,
  statuses: number[],
  explain: (error: GitHubError) => Outcome,
) {
  return write.then(() => DONE, onStatus(statuses, explain));
}
