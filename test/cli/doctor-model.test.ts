import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { approval, httpError, startScriptedModel, toolCall } from "../support/scripted-model.ts";

const LOOK_UP = toolCall("read_file", { path: "STYLE.md" });
const FOUND = "Write short sentences.";

async function aModel(provider) {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  /** All that `doctor` says of the model. There is no forge here, which is a fault of its own. */
  async function examine(more = {}, policy = {}) {
    const cwd = aFolder();
    writeFiles(cwd, { "policy.yml": JSON.stringify(policy) });
    const env = { ...model.env(provider), REEVE_MODEL_PRICE: "1,1", REEVE_STORE: join(cwd, "db"), ...more };
    const { json } = await reeve(["doctor", "--json", "--config", "policy.yml"], { env, cwd });
    const notes = json().checks.filter(({ check }) => check === "model");
    return notes.map(({ state, message, cure = "" }) => `${state}: ${message} ${cure}`.trim());
  }
  return { model, examine };
}

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test.each(["anthropic", "openai", "google", "openai-compatible"])(
  "%s gets a real review, in which its own tool round is replayed",
  async (provider) => {
    const { model, examine } = await aModel(provider);
    model.next(LOOK_UP);
    expect(await examine()).toEqual(like(/^ok: .* with a round of tools/, /^ok: .*context/));
    expect(model.reviews.map(({ prompt }) => prompt.includes(FOUND))).toEqual([false, true]);
    expect(model.reviews[0].tools).toEqual(["read_file", "list_files", "search_files", "find_symbol"]);
  },
);

test("a model that calls no tool is shown a round all the same", async () => {
  const { model, examine } = await aModel();
  expect(await examine()).toEqual(like(/^ok/, /^warning: .* called no tool/, /^ok: No context size/));
  expect(model.reviews.map(({ prompt }) => prompt.includes(FOUND))).toEqual([false, true]);
});

test.each([
  ["tools", ({ tools }) => (tools.length > 0 ? httpError(400) : approval())],
  ["a staged round, with any status", ({ prompt }) => (prompt.includes(FOUND) ? httpError(500) : approval())],
])("a server that refuses %s is a warning, since reviews do without", async (_, script) => {
  const { model, examine } = await aModel();
  model.always(script);
  expect(await examine()).toEqual(like(/^ok/, /^warning: .* takes no tools/, /^ok/));
});

test("a server that fails on the model's own round is a fault, as it would fail reviews", async () => {
  const { model, examine } = await aModel();
  model.next(LOOK_UP);
  model.always(httpError(500));
  expect(await examine()).toEqual(like(/^fault: .*HTTP 500/));
});

test("a rejected request names its cure, and does not send the reader to doctor again", async () => {
  const { model, examine } = await aModel();
  model.always(httpError(422));
  expect(await examine()).toEqual(like(/^fault: .*Check the model that REEVE_MODEL names\. Check the/));
});

test("a hosted model's context size comes from the price list", async () => {
  const { examine } = await aModel("anthropic");
  expect(await examine({ REEVE_MODEL: "anthropic/claude-haiku-4-5" })).toContainEqual(
    expect.stringMatching(/^ok: .* 200,000 tokens, says the price list/),
  );
});

test("a context too small for the policy's parts is a warning, and either cure lifts it", async () => {
  const { model, examine } = await aModel();
  const { origin } = new URL(model.env().REEVE_MODEL_BASE_URL);
  let n_ctx = 0;
  const server = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (url.startsWith("/props")) outgoing.end(JSON.stringify({ default_generation_settings: { n_ctx } }));
    else incoming.pipe(request(origin + url, { method, headers }, (reply) => reply.pipe(outgoing)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  async function withContext(tokens, policy) {
    n_ctx = tokens;
    const env = { REEVE_MODEL_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` };
    return (await examine(env, policy)).at(-1);
  }

  const warning = await withContext(32_768);
  const [, tokens, partSize] = /^warning: .* 32,768 tokens.*\) to (\d+), .*partSize: (\d+)/
    .exec(warning)
    .map(Number);
  expect(await withContext(tokens)).toMatch(/^ok: .*says its server/);
  expect(await withContext(32_768, { review: { partSize } })).toMatch(/^ok: .*says its server/);
  expect(await withContext(4_096)).toMatch(/^warning: (?!.*partSize).*Raise the context/);
});
