import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UsageError } from "../domain/errors.ts";
import type { Host } from "./host.ts";

type Input = { bytes: Uint8Array; place: string };

const PROBLEMS: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder, not a file",
  EACCES: "you may not read it",
};

/** For inputs that exclude each other, by the names that the user knows them by. */
export function atMostOne(inputs: Record<string, string | undefined>): void {
  const given = Object.keys(inputs).filter((name) => inputs[name] !== undefined);
  if (given.length <= 1) return;
  const [place, problem] = [given.join(", "), "these cannot go together"];
  throw new UsageError({ place, problem, cure: "Give one of them." });
}

/** Reads a file, or standard input for `-`. It stops just past `limit`, so the caller can refuse at once. */
export async function readInput(host: Host, file: string, limit: number): Promise<Input> {
  const place = file === "-" ? "standard input" : file;
  if (file === "-" && host.stdin().isTTY) {
    throw new UsageError({
      place,
      problem: "nothing is piped in",
      cure: "Pipe the input in, or name a file.",
    });
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? host.stdin() : createReadStream(resolve(host.cwd, file))) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    throw new UsageError({ place, problem: PROBLEMS[code] ?? messageOf(error), cure: "Check the path." });
  }
  return { bytes: Buffer.concat(chunks), place };
}
