import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { messageOf, UsageError } from "../../domain/errors.ts";

/** Time for an answer that is on its way. A forge gives up on a delivery after as long. */
const GRACE_MS = 10_000;

/** Binds first, since the guard must know whether the address that a name gave is loopback. */
export async function listen({ host, port }: { host: string; port: number }) {
  const server = createServer({ requestTimeout: 30_000, headersTimeout: 10_000 });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new UsageError({
      place: `${host}:${port}`,
      problem: `Reeve cannot listen there (${messageOf(error)})`,
      cure: "Choose another --port or --host.",
    });
  });
  const bound = server.address();
  if (!bound || typeof bound === "string") throw new Error("The server has no port.");
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    isLoopback: /^(127\.|::1$)/.test(bound.address),
    answerWith: (listener: RequestListener) => void server.on("request", listener),
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(timer);
    },
  };
}
