import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export type Served = Awaited<ReturnType<typeof start>>;

const TELL_CPU = 'data:text/javascript,process.on("message",()=>process.send(process.cpuUsage()))';

/** Starts a Node server with a clean environment. Its first line of output is JSON that holds its `url`. */
export async function start(args: string[], cwd: string, env: Record<string, string>) {
  const child = spawn(process.execPath, ["--import", TELL_CPU, ...args], {
    cwd,
    env: { HOME: cwd, ...env },
    stdio: ["ignore", "pipe", "ignore", "ipc"],
  });
  const ended = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (typeof line !== "string") throw new Error(`node ${args.join(" ")} did not start.`);
  const url: string = JSON.parse(line).url;
  /** The sum of the series that match. */
  const metric = async (series: RegExp) =>
    (await (await fetch(`${url}/metrics`)).text())
      .split("\n")
      .filter((one) => !one.startsWith("#") && series.test(one))
      .reduce((sum, one) => sum + Number(one.split(" ").at(-1)), 0);
  return {
    url,
    metric,
    /** How many jobs of that kind have ended well. */
    jobs: (kind: string) => metric(new RegExp(`_count{kind="${kind}",result="done`)),
    /** The processor time that all its threads have used. */
    async microseconds(): Promise<number> {
      child.send("cpu");
      const [{ user, system }] = await once(child, "message");
      return user + system;
    },
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
