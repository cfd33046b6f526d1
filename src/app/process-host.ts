import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "./host.ts";

export function processHost(): Host {
  return {
    env: process.env,
    cwd: process.cwd(),
    stdin: () => process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
    now: () => new Date(),
    sleep: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => undefined),
    stopSignal() {
      const stop = new AbortController();
      // Only the first signal is caught, so a second one ends the process at once.
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
      return stop.signal;
    },
  };
}
