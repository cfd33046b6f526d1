import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { readPublished } from "../../test/support/github/published.ts";

export const SECRET = "dummy-hook-word";
const CONNECTIONS = 16;

const { "pull-request": PULL, issue: ISSUE } = readPublished(
  "@octokit/openapi",
  "generated/api.github.com.json",
).components.examples;

/** A signed event, made of GitHub's published examples. With no number, it is a ping, which causes a sweep. */
export function eventOf(slug: string, number?: number, kind: "pull_request" | "issue" = "pull_request") {
  const example = kind === "issue" ? { ...ISSUE.value, pull_request: undefined } : PULL.value;
  const item = number && { action: "edited", [kind]: { ...example, number } };
  const repository = { ...PULL.value.base.repo, full_name: slug };
  const body = Buffer.from(JSON.stringify({ ...item, repository, sender: PULL.value.user }));
  const headers = {
    "content-type": "application/json",
    "x-github-event": number ? { pull_request: "pull_request", issue: "issues" }[kind] : "ping",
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
