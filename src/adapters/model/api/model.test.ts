import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import {
  answer,
  cutOff,
  httpError,
  rawText,
  refusal,
  stall,
  startScriptedModel,
} from "../../../../test/support/scripted-model.ts";
import { modelFromEnv } from "../from-env.ts";
import { listPrice } from "../prices.ts";
import { PROVIDERS as KNOWN } from "../providers.ts";
import { askFor } from "../structured.ts";
import { apiModel } from "./model.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => {
  server.reset();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const Shape = z.object({ items: z.array(z.object({ count: z.int().describe("How many.") })) });
const GOOD = { items: [{ count: 2 }] };
const QUESTION = { name: "count", system: "Count things.", turns: [{ role: "user", text: "Two apples." }] };
const ask = (env) => askFor(modelFromEnv(env), QUESTION, Shape);
const stated = (status, error) => httpError(status, {}, JSON.stringify({ error }));

const PROVIDERS = ["anthropic", "openai", "google", "openai-compatible", "bedrock", "vertex", "azure"];

describe.each(PROVIDERS)("%s", (provider) => {
  const env = server.env(provider);

  test("is sent the prompt, the key and a strict schema, and its answer is read", async () => {
    server.always(answer(GOOD));
    expect(await ask({ ...env, REEVE_MODEL_PRICE: "3, 20" })).toEqual({
      answer: GOOD,
      usage: { calls: 1, inputTokens: 1000, outputTokens: 100, costUsd: 0.005 },
    });
    const [{ prompt, schema, headers }] = server.requests;
    expect(prompt).toMatch(/^Count things\..*Two apples\.$/s);
    expect(JSON.stringify(headers)).toContain(env.REEVE_MODEL_API_KEY);
    const closed = /google|vertex/.test(provider) ? {} : { additionalProperties: false };
    const item = { ...closed, required: ["count"], properties: { count: { description: "How many." } } };
    expect(schema).toMatchObject({ ...closed, required: ["items"], properties: { items: { items: item } } });
    expect(JSON.stringify(schema)).not.toMatch(/\$schema|minimum|maximum/);
  });

  test("repairs an empty answer", async () => {
    server.next(rawText(""), answer(GOOD));
    expect(await ask(env)).toMatchObject({ answer: GOOD, usage: { calls: 2, inputTokens: 2000 } });
  });

  test.each([
    ["a 429", httpError(429, { "retry-after": "7" }), { kind: "rate-limited", retryAfterMs: 7000 }],
    ["a 408", httpError(408), { kind: "timeout" }],
    ["a 500", httpError(500), { kind: "unavailable" }],
    ["an overload", httpError(529), { kind: "unavailable" }],
    ["a proxy's page", httpError(502, {}, "<html>Bad gateway</html>"), { kind: "unavailable" }],
    ["an empty body", httpError(200, {}, ""), { kind: "unavailable" }],
    ["an empty object", httpError(200, {}, "{}"), { kind: "unavailable" }],
    ["an error with status 200", httpError(200), { kind: "unavailable" }],
  ])("%s may pass, and is not retried here", async (_name, reply, failure) => {
    server.always(reply);
    expect((await ask(env)).failure).toMatchObject({ ...failure, transient: true });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ["a spent quota", stated(429, { message: "No.", code: "insufficient_quota" }), "rejected", "billing"],
    ["a long prompt", stated(400, { message: "prompt is too long" }), "rejected", "review.partSize"],
    ["a 401", httpError(401), "rejected", "REEVE_MODEL_API_KEY"],
    ["a 404", httpError(404), "rejected", "name in REEVE_MODEL"],
    ["a redirect", httpError(307, { location: "/elsewhere" }), "rejected", "final address"],
    ["a filtered prompt", stated(400, { message: "No.", code: "content_filter" }), "refused", "filter"],
    ["a refusal", refusal(), "refused", "refused"],
    ["a cut-off answer", cutOff(), "cut-off", "cut off"],
  ])("%s will not pass", async (_name, reply, kind, words) => {
    server.always(reply);
    const message = expect.stringContaining(words);
    expect((await ask(env)).failure).toEqual({ kind, transient: false, message });
    expect(server.requests).toHaveLength(1);
  });

  test("a 400 that stays, whatever is left out, will not pass", async () => {
    server.always(httpError(400));
    const message = expect.stringContaining("reeve doctor");
    expect((await ask(env)).failure).toEqual({ kind: "rejected", transient: false, message });
  });

  test("a stalled call times out", async () => {
    // Its own server, since the request may arrive after the call has given up.
    const stalled = await startScriptedModel();
    stalled.always(stall());
    const { failure } = await ask({ ...stalled.env(provider), REEVE_MODEL_TIMEOUT: "0.05" });
    await stalled.stop();
    expect(failure).toMatchObject({ kind: "timeout", transient: true });
  });

  test("under a long time-out, an answer and a fault read as they do under a short one", async () => {
    const patient = { ...env, REEVE_MODEL_TIMEOUT: "900" };
    server.always(answer(GOOD));
    expect((await ask(patient)).answer).toEqual(GOOD);
    server.always(httpError(429, { "retry-after": "7" }));
    expect((await ask(patient)).failure).toMatchObject({ kind: "rate-limited", retryAfterMs: 7000 });
  });

  test("a refused connection may pass", async () => {
    const stopped = await startScriptedModel();
    const stoppedEnv = stopped.env(provider);
    await stopped.stop();
    expect((await ask(stoppedEnv)).failure).toMatchObject({ kind: "unavailable", transient: true });
  });

  test("an echoed key is not repeated", async () => {
    server.always(stated(401, { message: `Wrong key: ${env.REEVE_MODEL_API_KEY}` }));
    expect((await ask(env)).failure.message).toContain("Wrong key: [key]");
  });

  test("an unknown model prints no warning, and has no cost", async () => {
    const printers = ["warn", "info", "log", "error"].map((name) => vi.spyOn(console, name));
    server.always(answer(GOOD));
    const result = await ask({ ...env, REEVE_MODEL: `${provider}/unheard-of` });
    expect(result).toMatchObject({ answer: GOOD, usage: { costUsd: null } });
    for (const printer of printers) expect(printer).not.toHaveBeenCalled();
  });

  test("the process's own variables are not used", async () => {
    for (const name of ["ANTHROPIC", "OPENAI", "GOOGLE_GENERATIVE_AI"]) {
      vi.stubEnv(`${name}_API_KEY`, "ambient");
      vi.stubEnv(`${name}_BASE_URL`, `${env.REEVE_MODEL_BASE_URL}/ambient`);
    }
    server.always(answer(GOOD));
    expect(await ask(env)).toMatchObject({ answer: GOOD });
    expect(JSON.stringify(server.requests)).not.toContain("ambient");
  });
});

test("a compatible endpoint is sent no other provider's key", async () => {
  server.always(answer(GOOD));
  await ask({ ...server.env(), REEVE_MODEL_API_KEY: "", OPENAI_API_KEY: "other" });
  expect(server.requests[0].headers.authorization).toBeUndefined();
});

test("a sign-in that hangs is not waited for by the next call", async () => {
  const provider = KNOWN.find(({ id }) => id === "openai-compatible");
  const load = vi.fn(provider.load).mockReturnValueOnce(new Promise(() => {}));
  const endpoint = {
    baseUrl: server.env().REEVE_MODEL_BASE_URL,
    apiKey: "",
    fetch,
    price: { input: 0, output: 0 },
  };
  const model = apiModel({ ...endpoint, provider: { ...provider, load }, model: "m", timeoutSeconds: 0.05 });
  for (const _ of ["first", "second"]) await askFor(model, QUESTION, Shape);
  expect(load).toHaveBeenCalledTimes(2);
});

test("a dated snapshot has its model's list price", async () => {
  server.always(answer(GOOD));
  const { usage } = await ask({ ...server.env(), REEVE_MODEL: "anthropic/claude-haiku-4-5-20251001" });
  const { input, output } = listPrice("anthropic/claude-haiku-4-5");
  expect(usage.costUsd).toBeCloseTo((1000 * input + 100 * output) / 1e6, 9);
});

test.each([
  [httpError(429, { "retry-after-ms": "250", "retry-after": "1" }), 250],
  [
    httpError(503, { date: "Mon, 05 Jan 2026 10:00:00 GMT", "retry-after": "Mon, 05 Jan 2026 10:01:00 GMT" }),
    60_000,
  ],
  [stated(429, { message: "You exceeded your current quota.", details: [{ retryDelay: "31s" }] }), 31_000],
  [httpError(429, { "retry-after": "soon" }), undefined],
])("the wait is read from %j", async (reply, wait) => {
  server.always(reply);
  const { failure } = await ask(server.env());
  expect([failure.transient, failure.retryAfterMs]).toEqual([true, wait]);
});

test("the scripted server rejects a request with no schema", async () => {
  const url = `${server.env().REEVE_MODEL_BASE_URL}/chat/completions`;
  const response = await fetch(url, { method: "POST", body: JSON.stringify({ messages: [] }) });
  expect(response.status).toBe(400);
});
