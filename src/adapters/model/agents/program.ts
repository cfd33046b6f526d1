import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { killGroup, withCleanUp } from "../../../domain/clean-up.ts";
import type { Env } from "../../../domain/env.ts";
import { MAX_REPLY_BYTES } from "../port.ts";
import type { Output } from "./agent.ts";

type Run = { cwd: string; env: Env; stdin: string; signal: AbortSignal };

export class TooMuchOutput extends Error {}

/** Rejects if the program cannot start, prints without end or outlasts `signal`. Nothing it started is left. */
export function runProgram(
  program: string,
  args: string[],
  { stdin, signal, ...place }: Run,
): Promise<Output> {
  signal.throwIfAborted();
  // Detached, it leads a process group, and a launcher's children can be ended with it.
  const child = spawn(program, args, { ...place, detached: true });
  const ended = new Promise<Output>((resolve, reject) => {
    const [stdout, stderr] = [collected(child.stdout, reject), collected(child.stderr, reject)];
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    child.on("error", reject);
    // A child that is left behind would hold the pipes open.
    child.on("exit", () => killGroup(child));
    child.on("close", (code) => resolve({ code, stdout: stdout(), stderr: stderr() }));
    // A program that ends without reading says why in its output.
    child.stdin.on("error", () => {}).end(stdin);
  });
  const stop = () => {
    if (child.exitCode === null && child.signalCode === null) killGroup(child);
    for (const stream of child.stdio) stream?.destroy();
  };
  return withCleanUp(stop, () => ended);
}

function collected(stream: Readable, reject: (error: Error) => void): () => string {
  const chunks: Buffer[] = [];
  let room = MAX_REPLY_BYTES;
  stream.on("data", (chunk: Buffer) => {
    room -= chunk.length;
    if (room < 0) reject(new TooMuchOutput());
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}
