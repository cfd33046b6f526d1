import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { Host } from "../../src/app/host.ts";
// Loaded here, so that a test's time limit is not spent on it.
import "../../src/hosts/server/serve.ts";
import { reeve } from "./cli.ts";
import { until } from "./gitea/until.ts";

export const WEBHOOK_SECRET = "dummy-hook-word";

export const signed = (body: string, secret = WEBHOOK_SECRET) => ({
  "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
});

/** Runs `reeve serve` in this process, on a free port. It polls once, unless `--interval` is given. */
export async function startServer(
  args: string[],
  setting: { env: Record<string, string>; cwd: string },
  host: Partial<Host> = {},
) {
  const logs: Record<string, unknown>[] = [];
  const stopping = new AbortController();
  const ended = reeve(["serve", "--port", "0", "--interval", "3600", ...args], setting, {
    stdout: { write: (line) => logs.push(JSON.parse(line)) },
    sleep: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => {}),
    stopSignal: () => stopping.signal,
    ...host,
  });
  const stop = () => {
    stopping.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  let failure: string | undefined;
  void ended.then(({ stderr }) => {
    failure = stderr;
  });
  const listening = () => logs.find(({ msg }) => msg === "Listening");
  await until("it listens", () => failure !== undefined || listening() !== undefined);
  if (failure !== undefined) throw new Error(failure);
  const url = String(listening()?.url);

  const post = (body: string, headers: Record<string, string>) =>
    fetch(`${url}/webhook`, { method: "POST", body, headers }).then(({ status }) => status);
  /** The sum of the series whose line starts with a match. */
  const metric = async (series: RegExp) =>
    (await (await fetch(`${url}/metrics`)).text())
      .split("\n")
      .filter((line) => line.startsWith("reeve_") && series.test(line))
      .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);

  return {
    url,
    logs,
    stop,
    post,
    metric,
    /** How many jobs of a kind have ended, with that result or any. */
    jobs: (kind: string, result = "") => metric(new RegExp(`_count{kind="${kind}",result="${result}`)),
    deliver(event: string, slug: string, payload: object = {}) {
      const body = JSON.stringify({ repository: { full_name: slug }, ...payload });
      return post(body, { "x-github-event": event, ...signed(body) });
    },
  };
}
