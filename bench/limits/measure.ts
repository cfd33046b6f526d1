import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { aFile, aFolder, BINARY } from "../scratch.ts";

/** Linux hands a parent's `maxRSS` down to its child, so the peak is taken from /proc where there is one. */
const REPORT_USAGE = `const fs = require("node:fs");
process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const status = fs.existsSync("/proc/self/status") ? fs.readFileSync("/proc/self/status", "utf8") : "";
  const peak = /VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? maxRSS;
  fs.writeFileSync(process.env.USAGE_FILE, (userCPUTime + systemCPUTime) / 1000 + " " + peak / 1024);
});`;

export type Measured = { cpuMs: number; peakMiB: number; code: number | null; output: string };
type Setting = { env?: Record<string, string>; cwd?: string; stdin?: Iterable<string>; heapMiB?: number };

/** Starts the built binary with a clean environment. Its CPU time leaves out git and the fake servers. */
export function start(args: string[], { env, cwd = aFolder(), stdin = [], heapMiB }: Setting = {}) {
  const own = aFolder();
  const flags = ["--require", aFile(REPORT_USAGE), ...(heapMiB ? [`--max-old-space-size=${heapMiB}`] : [])];
  const usage = join(own, "usage");
  const child = spawn(process.execPath, [...flags, BINARY, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: own, REEVE_STORE: join(own, "reeve.db"), USAGE_FILE: usage, ...env },
  });
  // A refusal closes the pipe early.
  Readable.from(stdin).pipe(child.stdin.on("error", () => {}));
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]): Measured => {
      if (code === null) throw new Error(`reeve ${args.join(" ")} crashed: ${stderr.slice(0, 1000)}`);
      const [cpuMs = Number.NaN, peakMiB = Number.NaN] = readFileSync(usage, "utf8").split(" ").map(Number);
      return { cpuMs, peakMiB, code, output: stdout + stderr };
    },
  );
  return { child, ended };
}

export function ensure(isRight: boolean, { code, output }: Measured): void {
  if (!isRight) throw new Error(`A wrong result, with exit status ${code}:\n${output.slice(-1000)}`);
}

/** A figure counts only with the right exit status and output. */
export async function measure(args: string[], code: number, shows: string, setting?: Setting) {
  const measured = await start(args, setting).ended;
  ensure(measured.code === code && measured.output.includes(shows), measured);
  return measured;
}
