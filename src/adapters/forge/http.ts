// What the drivers that speak plain HTTP share.
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { readUpTo } from "../../domain/read-up-to.ts";
import { UNSTATED_WAIT_MS } from "./retry.ts";

export const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 3;
const MAX_REPLY_BYTES = 256 * 2 ** 20;

/** For messages: the forge's name, and the variable that holds its address. */
export type Server = { name: string; variable: string };

export type Reply = {
  /** The method and the path, for messages. */
  call: string;
  ok: boolean;
  status: number;
  headers: Headers;
  /** Undefined when the reply is longer than allowed. */
  bytes: Buffer | undefined;
};

export async function replyOf(call: string, response: Response, maxBytes = MAX_REPLY_BYTES): Promise<Reply> {
  const { ok, status, headers } = response;
  return { call, ok, status, headers, bytes: await readUpTo(response, maxBytes) };
}

export function unanswered({ name, variable }: Server, call: string, url: URL, cause: unknown): ServiceError {
  if (cause instanceof ServiceError) return cause;
  const reason = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
  return new ServiceError({
    message: `${name} at ${url.origin} did not answer ${call}: ${reason}. Check ${variable}, and that it is running.`,
    transient: true,
    cause,
  });
}

/** A forge redirects the old name of a repository. Left to itself, fetch would turn such a POST into a GET. */
export async function fetchWithinOrigin(
  { name, variable }: Server,
  send: typeof fetch,
  start: URL,
  init: RequestInit,
): Promise<Response> {
  let url = start;
  for (let hops = 0; ; hops++) {
    const response = await send(url, { ...init, redirect: "manual" });
    const location = response.headers.get("location");
    if (!location || ![301, 302, 307, 308].includes(response.status)) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (url.origin !== start.origin || hops === MAX_REDIRECTS) {
      throw new ServiceError({
        message: `${start.origin} redirects to ${url.origin}${url.pathname}, and Reeve does not follow with its token. Set ${variable} to the address at which ${name} itself answers.`,
        transient: false,
      });
    }
  }
}

/** A forge, or a proxy in front of it, states the wait in seconds, as a date, or not at all. */
export function waitOf({ status, headers }: Reply): number | undefined {
  const stated = headers.get("retry-after") ?? "";
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const wait = /^\d+$/.test(stated) ? Number(stated) * 1000 : Date.parse(stated) - now;
  if (wait > 0) return wait;
  return status === 429 ? UNSTATED_WAIT_MS : undefined;
}

/** What the token may not read is unknown. An outage is no such thing, and fails the snapshot. */
export function unreadable(error: unknown): undefined {
  if (error instanceof ServiceError && !error.transient) return undefined;
  throw error;
}
