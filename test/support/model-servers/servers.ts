import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../gitea/until.ts";
import { freePort } from "../local-server.ts";
import { GO, JINJA } from "./templates.ts";
import { tinyModel } from "./tiny-model.ts";

/** In tokens, of which a small review takes about 3,700. No power of two, which Reeve knows for a window at sight. */
export const CONTEXT = 4_608;

type Template = keyof typeof JINJA;
type Launch = { program: string; args?: string[]; env?: Record<string, string>; files?: object };

/** Runs a server on loopback, with a clean environment and a home of its own, until `readyPath` answers. */
async function start(readyPath: string, launch: (port: number) => Launch) {
  const home = mkdtempSync(join(tmpdir(), "reeve-model-server-"));
  const port = await freePort();
  const { program, args = [], env, files = {} } = launch(port);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
  const child = spawn(program, args, { cwd: home, env: { PATH: process.env.PATH, HOME: home, ...env } });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log += chunk));
  await once(child, "spawn").catch((cause) => {
    throw new Error(`Could not run ${program}. .ci/install-tools installs it.`, { cause });
  });
  const exited = once(child, "exit");
  const quit = () => child.kill();
  process.once("exit", quit);
  const url = `http://127.0.0.1:${port}`;
  await until(`${program} answers`, async () => {
    if (child.exitCode !== null) throw new Error(`${program} exited:\n${log}`);
    return (await fetch(url + readyPath).catch(() => undefined))?.ok ?? false;
  });
  async function stop() {
    process.off("exit", quit);
    quit();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
  return { url, stop };
}

/** It serves one model, under any name. */
export function startLlamaCpp(template: Template) {
  return start("/health", (port) => ({
    program: "llama-server",
    args: `--model tiny.gguf --chat-template-file chat.jinja --ctx-size ${CONTEXT} --parallel 1 --threads 1
      --offline --host 127.0.0.1 --port ${port}`.split(/\s+/),
    files: { "tiny.gguf": tinyModel(), "chat.jinja": JINJA[template] },
  }));
}

/** It serves one model for each template, under the template's name. */
export async function startOllama() {
  const server = await start("/api/version", (port) => ({
    program: "ollama",
    args: ["serve"],
    env: { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_CONTEXT_LENGTH: String(CONTEXT), OLLAMA_NO_CLOUD: "1" },
  }));
  async function post(path: string, body: string | Buffer) {
    const response = await fetch(server.url + path, { method: "POST", body });
    if (!response.ok) throw new Error(`Ollama refused ${path}: ${await response.text()}`);
  }
  const weights = tinyModel();
  const digest = `sha256:${createHash("sha256").update(weights).digest("hex")}`;
  await post(`/api/blobs/${digest}`, weights);
  for (const [model, template] of Object.entries(GO)) {
    const settings = { files: { "tiny.gguf": digest }, parameters: { num_thread: 1 }, stream: false };
    await post("/api/create", JSON.stringify({ model, template, ...settings }));
  }
  return server;
}
