import type { IncomingHttpHeaders, IncomingMessage } from "node:http";

/** A request and a reply as plain data. Node's `Request` and `Response` cost more than all that a fake does. */
export type Asked = { method: string; url: URL; headers: IncomingHttpHeaders; body: Buffer };
export type Answer = { status: number; headers: IncomingHttpHeaders; body?: Buffer | string };
export type Answerer = (asked: Asked) => Promise<Answer>;

export const bodyOf = async (message: IncomingMessage) => Buffer.concat(await message.toArray());

export async function askedIn(incoming: IncomingMessage): Promise<Asked> {
  const { method = "GET", url = "/", headers } = incoming;
  // A client that takes the server for its proxy sends the whole address.
  const address = url?.startsWith("/") ? `http://${headers.host}${url}` : `${url}`;
  return { method, url: new URL(address), headers, body: await bodyOf(incoming) };
}

export function jsonAnswer(value: unknown, status = 200, headers: Record<string, string> = {}): Answer {
  return { status, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(value) };
}

export async function answerOf(response: Response): Promise<Answer> {
  const body = Buffer.from(await response.arrayBuffer());
  return { status: response.status, headers: Object.fromEntries(response.headers), body };
}

export function responseOf({ status, headers, body }: Answer): Response {
  return new Response(body?.length ? body : null, { status, headers: headers as Record<string, string> });
}
