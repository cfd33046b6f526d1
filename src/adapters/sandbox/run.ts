import { spawn } from "node:child_process";
import { killGroup, withCleanUp } from "../../domain/clean-up.ts";
import type { Env } from "../../domain/env.ts";

export type Command = { program: string; args: string[]; env: Env };
export type Ended = { code: number | null; isTimedOut: boolean; output: string };

const KEPT_BYTES = 64_000;
/** A container's client passes SIGTERM on to the container. SIGKILL would leave it running. */
const GRACE_MS = 3_000;

/** Keeps the end of the output. Rejects if the program cannot start. Nothing of its process group is left. */
export function runBounded(
  { program, args, env }: Command,
  cwd: string,
  timeoutSeconds: number,
): Promise<Ended> {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const tail = keptTail();
  const timers: NodeJS.Timeout[] = [];
  const after = (ms: number, act: () => void) => timers.push(setTimeout(act, ms));
  let isTimedOut = false;

  const ended = new Promise<Ended>((resolve, reject) => {
    const end = (code: number | null) => resolve({ code, isTimedOut, output: tail.text() });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", tail.add);
    child.on("error", reject).on("close", end);
    child.on("exit", (code) => {
      killGroup(child);
      for (const timer of timers) clearTimeout(timer);
      // A process that left the group may hold the pipes open.
      after(GRACE_MS, () => end(code));
    });
    after(timeoutSeconds * 1000, () => {
      isTimedOut = true;
      killGroup(child, "SIGTERM");
      after(GRACE_MS, () => killGroup(child));
    });
  });
  const stop = () => {
    for (const timer of timers) clearTimeout(timer);
    if (child.exitCode === null && child.signalCode === null) killGroup(child, "SIGTERM");
    for (const stream of child.stdio) stream?.destroy();
  };
  return withCleanUp(stop, () => ended);
}

function keptTail() {
  let kept = Buffer.alloc(0);
  let isCut = false;
  return {
    add(chunk: Buffer) {
      isCut ||= kept.length + chunk.length > KEPT_BYTES;
      kept = Buffer.concat([kept, chunk]).subarray(-KEPT_BYTES);
    },
    // The rest of a word that was cut may be the end of a secret, which no mask would know.
    text: () => (isCut ? kept.toString().replace(/^\S*/, "…") : kept.toString()),
  };
}
