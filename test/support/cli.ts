import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Host } from "../../src/app/host.ts";
import { runCli } from "../../src/hosts/cli/program.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = `${ROOT}dist/reeve.js`;
const OTHER_HOSTS = {
  server: () => import("../../src/hosts/server/serve.ts"),
  mcp: () => import("../../src/hosts/mcp/server.ts"),
};

type Setting = { env?: Record<string, string>; cwd: string; stdin?: string | Uint8Array; isTTY?: boolean };

/** Runs a command line in this process, with only the given environment. */
export async function reeve(
  args: string[],
  { env = {}, cwd, stdin = "", isTTY }: Setting,
  host: Partial<Host> = {},
) {
  const [out, err] = [[], []] as string[][];
  const code = await runCli(
    args,
    {
      env,
      cwd,
      stdin: () => Readable.from([Buffer.from(stdin)]),
      stdout: { write: (chunk) => out.push(chunk), isTTY },
      stderr: { write: (chunk) => err.push(chunk) },
      now: () => new Date(),
      sleep: async () => {},
      stopSignal: () => new AbortController().signal,
      ...host,
    },
    OTHER_HOSTS,
  );
  const stdout = out.join("");
  return { code, stdout, stderr: err.join(""), json: () => JSON.parse(stdout) };
}

/** Starts the built binary with a clean environment. */
export function spawnReeve(args: string[], { env = {}, cwd, stdin = "" }: Setting) {
  const child = spawn(process.execPath, [BINARY, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
  child.stdin.on("error", () => {}).end(stdin);
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
  );
  return { child, ended };
}
