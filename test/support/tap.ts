import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, request } from "node:http";
import type { AddressInfo } from "node:net";
import { type Answerer, askedIn, bodyOf } from "./exchange.ts";

export type Tapped = { method: string; path: string; body: string; isWrite: boolean; status?: number };
type Refusal = { status: number; message: string; headers?: Record<string, string> };

function forwardTo(origin: string): Answerer {
  return async ({ method, url, headers, body }) => {
    const [reply] = await once(
      request(origin + url.pathname + url.search, { method, headers }).end(body),
      "response",
    );
    return { status: reply.statusCode, headers: reply.headers, body: await bodyOf(reply) };
  };
}

/** Stands between Reeve and a forge, so that a story can act just before or after one of Reeve's requests. */
export async function startTap(origin: string, answer = forwardTo(origin)) {
  const tap = {
    url: "",
    requests: [] as Tapped[],
    /** May answer in the forge's place. */
    before: async (_: Tapped): Promise<Refusal | undefined> => undefined,
    /** Runs when the forge has acted, before Reeve hears of it. */
    after: async (_: Tapped, _headers: IncomingHttpHeaders): Promise<void> => {},
    writes: () => tap.requests.filter(({ isWrite }) => isWrite),
    stop: () => {
      server.close();
      server.closeAllConnections();
    },
  };
  const server = createServer(async (incoming, outgoing) => {
    const asked = await askedIn(incoming);
    const [method = "GET", path = "/", body] = [incoming.method, incoming.url, asked.body.toString()];
    const isRead =
      method === "GET" ||
      path.endsWith("/access_tokens") ||
      (path.endsWith("/graphql") && !/"query":"\s*mutation/.test(body));
    const tapped: Tapped = { method, path, body, isWrite: !isRead };
    tap.requests.push(tapped);
    const refusal = await tap.before(tapped);
    if (refusal) {
      const { status, message, headers } = refusal;
      outgoing
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify({ message }));
      return;
    }
    const reply = await answer(asked);
    tapped.status = reply.status;
    await tap.after(tapped, incoming.headers);
    outgoing.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  tap.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return tap;
}
