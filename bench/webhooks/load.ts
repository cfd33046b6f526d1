import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";

export const SECRET = "dummy-hook-word";
const CONNECTIONS = 16;

/** GitHub's pull request events are about this large, and mostly links. */
const LINKS = Object.fromEntries(
  Array.from({ length: 330 }, (_, n) => [
    `field_${n}_url`,
    `https://api.github.test/repos/acme/widgets/${n}`,
  ]),
);

/** A signed event of about 21 KB. With no number, it is a ping, which causes a sweep. */
export function eventOf(slug: string, number?: number) {
  const pull = number && { action: "synchronize", pull_request: { number, ...LINKS } };
  const body = Buffer.from(JSON.stringify({ ...pull, repository: { full_name: slug } }));
  const headers = {
    "content-type": "application/json",
    "x-github-event": number ? "pull_request" : "ping",
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
  };
  return { body, headers };
}

/** Gives how many were accepted a second, and rejects if one is not. */
export async function deliverAll(url: string, events: ReturnType<typeof eventOf>[]): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const left = events.values();
  const started = performance.now();
  const connection = async () => {
    for (const { body, headers } of left) {
      const [response] = await once(
        request(`${url}/webhook`, { method: "POST", agent, headers }).end(body),
        "response",
      );
      if (response.statusCode > 299) throw new Error(`${url} answered ${response.statusCode}.`);
      await once(response.resume(), "end");
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  agent.destroy();
  return events.length / ((performance.now() - started) / 1000);
}
