import type { ChildProcess } from "node:child_process";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** One set for the whole process: two sets of listeners would each leave a signal to the other. */
const pending = new Set<() => void>();

/** Runs `cleanUp` when `work` ends, or when Reeve does, whichever is first. */
export async function withCleanUp<T>(cleanUp: () => void, work: () => Promise<T>): Promise<T> {
  if (pending.size === 0) listen();
  pending.add(cleanUp);
  try {
    return await work();
  } finally {
    pending.delete(cleanUp);
    if (pending.size === 0) stopListening();
    cleanUp();
  }
}

function listen(): void {
  process.on("exit", cleanUpAll);
  // First in line: a listener added with `once` is no longer counted after it has run.
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
}

function stopListening(): void {
  process.off("exit", cleanUpAll);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

function cleanUpAll(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

function onSignal(signal: NodeJS.Signals): void {
  // Another listener means that the host stops in its own time, and the work goes on until then.
  if (process.listenerCount(signal) > 1) return;
  cleanUpAll();
  stopListening();
  process.kill(process.pid, signal);
}

/** Signals a child that was started detached, and all that it started. */
export function killGroup(child: ChildProcess, signal: NodeJS.Signals = "SIGKILL"): void {
  if (child.pid === undefined) return;
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The group is gone already, or the system has none.
    child.kill(signal);
  }
}
