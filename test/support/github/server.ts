import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Answerer, answerOf, askedIn } from "../exchange.ts";

/** Serves a `fetch` handler on loopback. */
export function listen(handle: (request: Request) => Promise<Response>) {
  return serveAnswers(async ({ method, url, headers, body }) => {
    const init = { method, headers: headers as Record<string, string>, body: body.length > 0 ? body : null };
    return answerOf(await handle(new Request(url, init)));
  });
}

/** An answerer that rejects drops the connection. */
export async function serveAnswers(answer: Answerer) {
  const server = createServer(async (incoming, outgoing) => {
    try {
      const { status, headers, body } = await answer(await askedIn(incoming));
      outgoing.writeHead(status, headers).end(body);
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
