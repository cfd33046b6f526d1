import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export type Tapped = { method: string; path: string; body: string; isWrite: boolean; status?: number };
type Refusal = { status: number; message: string; headers?: Record<string, string> };

/** Stands between Reeve and a forge, so that a story can act just before or after one of Reeve's requests. */
export async function startTap(origin: string) {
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
    const bytes = await buffer(incoming);
    const [method = "GET", path = "/", body] = [incoming.method, incoming.url, bytes.toString()];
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
    const [reply] = await once(
      request(origin + path, { method, headers: incoming.headers }).end(bytes),
      "response",
    );
    const answer = await buffer(reply);
    tapped.status = reply.statusCode;
    await tap.after(tapped, incoming.headers);
    outgoing.writeHead(reply.statusCode, reply.headers).end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  tap.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return tap;
}
