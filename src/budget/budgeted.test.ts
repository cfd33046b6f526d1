import { join } from "node:path";
import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { cutOff, httpError, stall, startScriptedModel } from "../../test/support/scripted-model.ts";
import { modelFromEnv, modelsFromEnv } from "../adapters/model/from-env.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { HOUR } from "../engine/backoff.ts";
import { keyOf } from "../engine/documents.ts";
import { Budget } from "../policy/budget-settings.ts";
import { budgeted, budgetedPanel } from "./budgeted.ts";
import { LEDGERS, Ledger } from "./ledger.ts";
import { daySpend } from "./spend.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => server.reset());

const forge = { host: "forge.test", repository: { id: "1" } };
const REQUEST = {
  system: "Check.",
  turns: [{ role: "user", text: "Well?" }],
  answer: { name: "check", schema: { type: "object", properties: { ok: { type: "boolean" } } } },
};
const account = (id) => ({ id, login: `user${id}`, isBot: false });
const at = (time) => () => new Date(time);
/** A call costs $1, and holds a little more. */
const dollarModel = (env = server.env()) => modelFromEnv({ ...env, REEVE_MODEL_PRICE: "1000,0" });

function aRepository(caps = {}) {
  const file = join(aFolder(), "reeve.db");
  const connect = () => {
    const store = openSqliteStore(file);
    onTestFinished(() => store.close());
    return store;
  };
  const store = connect();
  const now = at("2026-03-01T22:00:00Z");
  const base = { store, forge, now, budget: Budget.parse(caps), author: account("1"), item: 7 };
  const ask = ({ model = dollarModel(), ...change } = {}) =>
    budgeted(model, { ...base, isStranger: true, purpose: "issue", ...change }).ask(REQUEST);
  const spend = async () =>
    (await store.list(`${keyOf(forge, "spend")}/`)).entries.map(({ key, value }) =>
      daySpend(key.slice(-10), Object.values(value.entries)),
    );
  return { store, connect, ask, spend };
}

test.each([
  ["callsPerDay", 2, "budget"],
  ["dollarsPerDay", 2.5, "budget"],
  ["callsPerAuthorPerDay", 2, undefined],
  ["dollarsPerAuthorPerDay", 2.5, undefined],
  ["callsPerStrangerPerDay", 2, undefined],
])("%s stops the third call until the next day", async (cap, value, forOthers) => {
  const { ask } = aRepository({ [cap]: value });
  await ask();
  await ask();
  const message = expect.stringMatching(`budget.${cap}.*00:00 UTC on 2026-03-02`);
  expect((await ask()).failure).toEqual({ kind: "budget", message, transient: true, retryAfterMs: 2 * HOUR });
  expect(server.requests).toHaveLength(2);
  expect((await ask({ author: account("2") })).failure?.kind).toBe(forOthers);
  expect(await ask({ now: at("2026-03-02T00:00:00Z") })).toHaveProperty("text");
});

test("the strangers' cap neither counts nor stops reviews, and spares maintainers", async () => {
  const { ask } = aRepository({ callsPerStrangerPerDay: 1 });
  for (const change of [{ purpose: "review" }, {}, { purpose: "review" }, { isStranger: false }]) {
    expect(await ask(change)).toHaveProperty("text");
  }
});

describe("a model with no known price", () => {
  /** A call costs $0.80 at the assumed price, and holds about $0.13 under a cap of $0.50. */
  const unpriced = (env = {}, usage = { inputTokens: 100_000, outputTokens: 10_000 }) => ({
    ...modelFromEnv({ ...server.env(), ...env }),
    ask: async () => ({ text: "{}", usage: { calls: 1, costUsd: null, ...usage } }),
  });

  test.each(["dollarsPerDay", "dollarsPerAuthorPerDay"])(
    "is held by %s, until it is called free",
    async (cap) => {
      const { ask, spend } = aRepository({ [cap]: 0.5 });
      expect(await ask({ model: unpriced() })).toHaveProperty("text");
      const { failure } = await ask({ model: unpriced() });
      expect(failure.message).toMatch(new RegExp(`${cap}.*\\$5 in and \\$30 out.*REEVE_MODEL_PRICE=0,0`));
      expect(await spend()).toMatchObject([{ issue: { calls: 1, dollars: 0, unpricedCalls: 1 } }]);
      expect(
        await ask({ model: modelFromEnv({ ...server.env(), REEVE_MODEL_PRICE: "0,0" }) }),
      ).toHaveProperty("text");
    },
  );

  test.each([
    ["by its tokens", { inputTokens: 100_000, outputTokens: 10_000 }, 6],
    ["by size, where it reports no usage", { inputTokens: 0, outputTokens: 0 }, 33],
  ])("counts against one review's dollars %s", async (_name, usage, answered) => {
    const model = budgeted(unpriced({}, usage), { budget: Budget.parse({}) });
    const replies = [];
    for (let call = 0; call < 40; call++) replies.push(await model.ask(REQUEST));
    expect(replies.filter(({ failure }) => !failure)).toHaveLength(answered);
    expect(replies[0].usage.costUsd).toBeNull();
  });

  test("counts the calls that were stored with no dollars", async () => {
    const { ask, store } = aRepository({ dollarsPerDay: 5 });
    const call = { state: "settled", purpose: "fix", item: 1, author: "9", dollars: null };
    const day = new Ledger(store, keyOf(forge, LEDGERS, "2026-03-01"));
    await day.settle("old", { ...call, inputTokens: 1_000_000, outputTokens: 0 });
    expect((await ask({ model: unpriced() })).failure.kind).toBe("budget");
  });

  test("is capped as the fallback of a free one, and the hold names its own variable", async () => {
    const env = {
      ...server.env(),
      REEVE_MODEL_PRICE: "0,0",
      REEVE_FALLBACK_MODEL: "openai-compatible/spare",
    };
    const { failure } = await aRepository({ dollarsPerDay: 0.1 }).ask({ model: modelFromEnv(env) });
    expect(failure.message).toContain("REEVE_FALLBACK_MODEL_PRICE=0,0");
  });

  test("can be given one by name, if the policy picked it", async () => {
    const name = "openai-compatible/second";
    const ask = (env) =>
      aRepository({ dollarsPerDay: 0.1 }).ask({
        model: modelsFromEnv({ ...server.env(), ...env }).named(name),
      });
    expect((await ask({})).failure.message).toContain(`REEVE_MODEL_PRICES=${name}=0,0`);
    expect(await ask({ REEVE_MODEL_PRICES: `openai/other=1,2 ${name}=0,0` })).toHaveProperty("text");
    expect(() => ask({ REEVE_MODEL_PRICES: "0,0" })).toThrow("REEVE_MODEL_PRICES");
  });
});

test("of 40 racers on 4 connections, exactly as many as the cap allows get through", async () => {
  const { ask, connect, spend } = aRepository({ callsPerDay: 25 });
  const stores = Array.from({ length: 4 }, connect);
  const racers = Array.from({ length: 40 }, (_, n) => ask({ store: stores[n % 4], author: account(`${n}`) }));
  const failures = (await Promise.all(racers)).flatMap(({ failure }) => failure?.kind ?? []);
  expect(failures).toEqual(Array(15).fill("budget"));
  expect(await spend()).toMatchObject([{ issue: { calls: 25, dollars: 25 } }]);
});

describe.each(["anthropic", "openai", "google", "openai-compatible"])("%s", (provider) => {
  test("a call that was never served costs nothing, and none of an author's calls", async () => {
    const { ask, spend } = aRepository({ callsPerAuthorPerDay: 1, callsPerStrangerPerDay: 1 });
    const stopped = await startScriptedModel();
    await stopped.stop();
    await ask({ model: dollarModel(stopped.env(provider)) });
    const model = dollarModel(server.env(provider));
    server.next(httpError(429), httpError(503), httpError(401));
    for (let call = 0; call < 3; call++) await ask({ model });
    expect(await ask({ model })).toHaveProperty("text");
    expect(await spend()).toMatchObject([{ issue: { calls: 1, dollars: 1 } }]);
  });
});

test("a call that timed out may be billed, so its estimate stands", async () => {
  const { ask, spend } = aRepository();
  const stalled = await startScriptedModel();
  onTestFinished(() => stalled.stop());
  stalled.always(stall());
  await ask({ model: dollarModel({ ...stalled.env(), REEVE_MODEL_TIMEOUT: "0.05" }) });
  expect((await spend())[0].issue.dollars).toBeGreaterThan(1);
});

test("a crash in a call leaves its reservation standing", async () => {
  const { ask } = aRepository({ dollarsPerDay: 2 });
  const model = { ...dollarModel(), ask: () => Promise.reject(new Error("Killed.")) };
  await expect(ask({ model })).rejects.toThrow("Killed.");
  expect((await ask()).failure.kind).toBe("budget");
});

test.each([
  ["before the call, nothing is asked", 1, { failure: { kind: "unavailable", transient: true } }, 0],
  ["after the call, the answer is kept", 2, { text: expect.any(String) }, 1],
])("if the store fails %s", async (_name, failing, reply, requests) => {
  const { ask, store } = aRepository();
  let writes = 0;
  const put = (...write) => (++writes === failing ? Promise.reject(new Error("Full.")) : store.put(...write));
  expect(await ask({ store: { get: (key) => store.get(key), put } })).toMatchObject(reply);
  expect(server.requests).toHaveLength(requests);
});

test("models side by side share one review's dollars, with no store", async () => {
  const models = { main: dollarModel(), named: () => dollarModel() };
  const panel = budgetedPanel(models, { budget: Budget.parse({ dollarsPerReview: 3.2 }) });
  const replies = await Promise.all(Array.from({ length: 4 }, () => panel.named("any").ask(REQUEST)));
  expect(replies.flatMap(({ failure }) => failure ?? [])).toEqual([
    { kind: "budget", transient: false, message: expect.stringContaining("budget.dollarsPerReview") },
  ]);
  expect(server.requests).toHaveLength(3);
});

test("a small cap shortens the answer rather than forbid every call", async () => {
  const budget = Budget.parse({ dollarsPerReview: 0.2 });
  server.always(cutOff());
  const model = modelFromEnv({ ...server.env("anthropic"), REEVE_MODEL_PRICE: "2,10" });
  const { failure } = await budgeted(model, { budget }).ask(REQUEST);
  expect(JSON.parse(server.requests[0].body).max_tokens).toBe(5000);
  expect(failure.message).toContain("dollar cap");
});

test("spending is told by day and purpose, for one repository", async () => {
  const { ask, spend } = aRepository();
  await ask({ now: at("2026-03-02T01:00:00Z"), purpose: "review" });
  await ask();
  await ask({ author: null });
  await ask({ forge: { ...forge, repository: { id: "12" } } });
  const calls = (n) => ({
    calls: n,
    inputTokens: n * 1000,
    outputTokens: n * 100,
    dollars: n,
    unpricedCalls: 0,
    unservedCalls: 0,
  });
  expect(await spend()).toEqual([
    { day: "2026-03-01", review: calls(0), issue: calls(2), fix: calls(0) },
    { day: "2026-03-02", review: calls(1), issue: calls(0), fix: calls(0) },
  ]);
});
