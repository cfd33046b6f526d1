import { readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { digest } from "../text/digest.ts";

/** A process id means something only on its `machine`. */
type ProcessId = { machine: string; pid: number };

/** What a lease needs of the process that holds it. */
export type Process = {
  id(): ProcessId;
  /** False also where this process cannot tell. */
  hasEnded(other: ProcessId): boolean;
  /** Runs `task` at that interval, until the function that it gives is called. */
  repeat(ms: number, task: () => void): () => void;
};

let machine: string | undefined;

/** Containers can share a host name and a volume, and still not see each other's processes. */
function pidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

export const THIS_PROCESS: Process = {
  id() {
    machine ??= digest([hostname(), pidNamespace()]).slice(0, 16);
    return { machine, pid: process.pid };
  },
  hasEnded(other) {
    if (other.machine !== THIS_PROCESS.id().machine) return false;
    try {
      // Signal 0 is never sent. It only asks whether the process exists.
      process.kill(other.pid, 0);
      return false;
    } catch (error) {
      return error instanceof Error && "code" in error && error.code === "ESRCH";
    }
  },
  repeat(ms, task) {
    const timer = setInterval(task, ms).unref();
    return () => clearInterval(timer);
  },
};
