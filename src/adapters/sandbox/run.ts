import { type StdioOptions, spawn } from "node:child_process";
import { killGroup, withCleanUp } from "../../domain/clean-up.ts";
import type { Env } from "../../domain/env.ts";
import { messageOf } from "../../domain/errors.ts";

export type Command = {
  program: string;
  args: string[];
  env: Env;
  /** Names a limit that the program is over, and throws if it cannot tell. `info` is what it wrote to descriptor 3. */
  watch?(info: string): string | undefined;
};
export type Ended = { code: number | null; isTimedOut: boolean; limit: string | undefined; output: string };

const KEPT_BYTES = 64_000;
/** A container's client passes SIGTERM on to the container. SIGKILL would leave it running. */
const GRACE_MS = 3_000;
const WATCHED_EVERY_MS = 100;
/** A program cannot be measured while it starts or ends. One that stays so would run with no limits. */
const MAX_BLIND_LOOKS = 100;

/** Keeps the end of the output. Rejects if the program cannot start. Nothing of its process group is left. */
export function runBounded(
  { program, args, env, watch }: Command,
  cwd: string,
  timeoutSeconds: number,
): Promise<Ended> {
  const stdio: StdioOptions = ["ignore", "pipe", "pipe", watch ? "pipe" : "ignore"];
  const child = spawn(program, args, { cwd, env, detached: true, stdio });
  const tail = keptTail();
  const timers: NodeJS.Timeout[] = [];
  const after = (ms: number, act: () => void) => timers.push(setTimeout(act, ms));
  let isTimedOut = false;
  let limit: string | undefined;

  const ended = new Promise<Ended>((resolve, reject) => {
    const end = (code: number | null) => resolve({ code, isTimedOut, limit, output: tail.text() });
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", tail.add);
    let [info, blindLooks] = ["", 0];
    child.stdio[3]?.on("data", (chunk) => {
      info += chunk;
    });
    const look = () => {
      try {
        limit ??= watch?.(info);
        blindLooks = 0;
      } catch (error) {
        if (++blindLooks > MAX_BLIND_LOOKS)
          reject(new Error(`its use of memory cannot be measured: ${messageOf(error)}`));
      }
      if (limit) killGroup(child);
    };
    if (watch) timers.push(setInterval(look, WATCHED_EVERY_MS));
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
