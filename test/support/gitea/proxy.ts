import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** Answers the request itself and gives something truthy, or lets it through, perhaps with another `url`. */
export type Interference = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Stands in front of a Gitea for one test, at the sub-path `/git`, and notes each request. */
export async function startProxy(target: string, interfere: Interference = () => false) {
  const seen: string[] = [];
  const server = createServer(async (incoming, outgoing) => {
    seen.push(`${incoming.method} ${incoming.url}`);
    if (await interfere(incoming, outgoing)) return;
    const { method, headers, url = "" } = incoming;
    if (!url.startsWith("/git/")) return void outgoing.writeHead(404).end();
    const onward = request(target + url.slice("/git".length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/git`, seen };
}
