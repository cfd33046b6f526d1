import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { spawnReeve } from "../support/cli.ts";
import { aFolder, aRepository } from "../support/git.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { CONTEXT, startLlamaCpp, startOllama } from "../support/model-servers/servers.ts";
import { SUMMARY } from "../support/model-servers/tiny-model.ts";
import { startTap } from "../support/tap.ts";

const servers = {};

beforeAll(async () => {
  servers.ollama = await startOllama();
  servers.withTools = await startLlamaCpp("withTools");
  servers.withoutTools = await startLlamaCpp("withoutTools");
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

/** Runs the built binary with only the model's name and address set, and notes what it sends to the server. */
async function run(server, template, args, { cwd, env = {} }) {
  const tap = await startTap(servers[server === "Ollama" ? "ollama" : template].url);
  onTestFinished(tap.stop);
  const model = { REEVE_MODEL: `openai-compatible/${template}`, REEVE_MODEL_BASE_URL: `${tap.url}/v1` };
  const { code, stdout, stderr } = await spawnReeve([...args, "--json"], { cwd, env: { ...env, ...model } })
    .ended;
  expect(stdout, stderr).not.toBe("");
  const calls = tap.writes().map(({ status, body }) => ({ status, ...JSON.parse(body) }));
  return { code, calls, ...JSON.parse(stdout) };
}

async function doctor(server, template) {
  const { repo } = await aGitHub({ base: { "a.txt": "one\n" } });
  const cwd = aFolder();
  const env = { ...repo.env(), REEVE_STORE: join(cwd, "reeve.db") };
  const result = await run(server, template, ["doctor", repo.slug], { cwd, env });
  const notes = result.checks.filter(({ check }) => check === "model");
  return { ...result, said: notes.map(({ state, message }) => `${state}: ${message}`).join("\n") };
}

/** Reviews a new page. Each of its lines is about 20 tokens, and each file in the tool's result about 12. */
function review(server, template, { lines, files = 1 }) {
  const names = Array.from({ length: files }, (_, n) => `file-number-${n}.txt`);
  const repository = aRepository(Object.fromEntries(names.map((name) => [name, "one\n"])));
  repository.git("switch", "--quiet", "--create", "page");
  const page = "The change is safe to merge when the tests cover it\n".repeat(lines);
  repository.commit({ "docs/page.md": page }, "Add a page");
  return run(server, template, ["review", "--base", "main"], { cwd: repository.root });
}

const roles = ({ messages }) => messages.map(({ role }) => role).join(" ");

/** The model makes its call only if no schema is forced, and answers only once it is shown a result. */
function expectToolRound([first, second, ...probes]) {
  expect([first, second].map(roles)).toEqual(["system user", "system user assistant tool"]);
  for (const call of [first, second, ...probes]) {
    expect(call.status).toBe(200);
    if (call.tools && call.tool_choice !== "none") expect(call.response_format).toBeUndefined();
  }
}

describe.each(["llama.cpp", "Ollama"])("%s", (server) => {
  test("a review calls a tool through the server's parser, replays the round and approves", async () => {
    const { code, calls, ...result } = await review(server, "withTools", { lines: 15 });
    expectToolRound(calls);
    expect(calls[1].messages.at(-1).content).toContain("file-number-0.txt");
    expect([code, result.decision]).toEqual([0, "approve"]);
    expect(JSON.stringify(result)).toContain(SUMMARY);
  });

  test("a template without tools gets its review too", async () => {
    expect(await review(server, "withoutTools", { lines: 15 })).toMatchObject({
      code: 0,
      decision: "approve",
    });
  });

  test.each(["withTools", "withoutTools"])(
    "a diff past the context approves nothing, %s",
    async (template) => {
      const { code, decision, reason, calls } = await review(server, template, { lines: 120 });
      expect([code, decision]).toEqual([3, "needs-human"]);
      expect(reason).toMatch(/context.*review\.partSize/);
      // Ollama drops what is over, and the model approves what is left.
      expect(calls.at(-1).status).toBe(server === "Ollama" ? 200 : 400);
    },
  );

  // Ollama makes room for the result by dropping the diff, and the model approves.
  test("when a tool's result takes the prompt past the context, the diff is reviewed again alone", async () => {
    const { decision, calls } = await review(server, "withTools", { lines: 30, files: 130 });
    expect(roles(calls[1])).toBe("system user assistant tool");
    expect([roles(calls.at(-1)), calls.at(-1).tools, decision]).toEqual([
      "system user",
      undefined,
      "approve",
    ]);
    // Only the budget for tools is left out.
    expect(calls[0].messages[1].content).toContain(calls.at(-1).messages[1].content);
  });

  test("doctor replays a tool round, and finds the context size in force", async () => {
    const { said, calls } = await doctor(server, "withTools");
    expectToolRound(calls);
    expect(said).toMatch(/^ok: .* with a round of tools/);
    expect(said).toContain(`has a context of ${CONTEXT.toLocaleString("en-US")} tokens`);
    expect(said).not.toMatch(/^fault|no tool/m);
  });

  test("doctor says that a template takes no tools", async () => {
    const { said } = await doctor(server, "withoutTools");
    expect(said).toMatch(/^ok: .*\nwarning: .* takes no tools/);
  });
});

test.each(["withTools", "withoutTools"])(
  "llama.cpp's template %s refuses two user turns in a row",
  async (name) => {
    const turn = { role: "user", content: "Hello" };
    const body = JSON.stringify({ messages: [turn, turn] });
    const response = await fetch(`${servers[name].url}/v1/chat/completions`, { method: "POST", body });
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringContaining("must alternate"),
    ]);
  },
);

test("Ollama runs with its cloud features off", async () => {
  const status = await fetch(`${servers.ollama.url}/api/status`);
  expect(await status.json()).toMatchObject({ cloud: { disabled: true } });
});
