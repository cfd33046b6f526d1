import { createHmac, randomUUID } from "node:crypto";
import { spawnReeve } from "../cli.ts";
import { until } from "../gitea/until.ts";
import { freePort } from "../local-server.ts";

export type Delivery = { event: string; payload: object };
export type Replica = Awaited<ReturnType<typeof spawnReplica>>;

const SECRET = randomUUID();

/** One `reeve serve` from the built binary. */
export async function spawnReplica(slug: string, env: Record<string, string>, cwd: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { child, ended } = spawnReeve(["serve", slug, "--port", String(port), "--workers", "2"], {
    cwd,
    env: { ...env, REEVE_WEBHOOK_SECRET: SECRET },
  });
  return {
    ready: () =>
      until("the replica answers", async () => {
        if (child.exitCode !== null) throw new Error(`A replica exited:\n${(await ended).stderr}`);
        return (await fetch(`${url}/healthz`).catch(() => undefined))?.ok === true;
      }),
    /** Gives the status, or 0 if nothing answers. Like a forge, it does not try again. */
    async deliver({ event, payload }: Delivery) {
      const body = JSON.stringify({ repository: { full_name: slug }, ...payload });
      const signature = `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`;
      const headers = { "x-github-event": event, "x-hub-signature-256": signature };
      const response = await fetch(`${url}/webhook`, { method: "POST", headers, body }).catch(
        () => undefined,
      );
      await response?.text();
      return response?.status ?? 0;
    },
    end(signal: "SIGKILL" | "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}
