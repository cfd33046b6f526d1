import { expect, test } from "vitest";
import { withFallback } from "./fallback.ts";

const usage = { calls: 1, inputTokens: 10, outputTokens: 1, costUsd: 1 };
const REQUEST = { system: "", turns: [{ role: "user", text: "Well?" }], answer: { name: "a", schema: {} } };
const failing = (kind, transient, more = {}) => ({
  failure: { kind, message: `${kind}.`, transient },
  ...more,
});
const DOWN = failing("unavailable", true, { billed: "nothing" });
const calling = (echo) => ({ text: "", toolUse: { calls: [{ id: "1", name: "read", input: "{}" }], echo } });

function aModel(name, ...replies) {
  const requests = [];
  return { name, requests, ask: async (request) => ({ usage, ...replies[requests.push(request) - 1] }) };
}

test.each([
  ["an answer", { text: "no JSON" }],
  ["a refusal", failing("refused", false)],
  ["a bad key", failing("rejected", false)],
  ["a server that takes no tools", failing("unavailable", true, { rejectsTools: true })],
])("%s is no outage", async (_name, reply) => {
  const spare = aModel("spare");
  expect(await withFallback(aModel("first", reply), spare).ask(REQUEST)).toEqual({ usage, ...reply });
  expect(spare.requests).toEqual([]);
});

test.each([
  [DOWN, 1],
  [failing("timeout", true, { billed: "unknown" }), null],
])("after %j the fallback answers, is named, and the cost is %s", async (outage, costUsd) => {
  const reply = await withFallback(aModel("first", outage), aModel("spare", { text: "yes" })).ask(REQUEST);
  expect(reply).toMatchObject({ text: "yes", usage: { calls: 2, costUsd, fallback: "spare" } });
});

test("when both fail, both causes are told and a later try may succeed", async () => {
  const spare = aModel("spare", failing("rejected", false, { billed: "nothing" }));
  expect(await withFallback(aModel("first", DOWN), spare).ask(REQUEST)).toMatchObject({
    billed: "nothing",
    failure: { transient: true, message: "unavailable. The fallback, spare, failed too. rejected." },
  });
});

test("the fallback finishes a conversation, and is shown only its own echo", async () => {
  const first = aModel("first", calling("first's"), DOWN);
  const spare = aModel("spare", calling("spare's"), { text: "yes" });
  const model = withFallback(first, spare);
  const turns = [...REQUEST.turns];
  for (const found of ["one", "two"]) {
    const { toolUse } = await model.ask({ ...REQUEST, turns: [...turns] });
    turns.push({ role: "tools", ...toolUse, results: [found] });
  }
  expect(await model.ask({ ...REQUEST, turns })).toMatchObject({ text: "yes" });
  expect(first.requests).toHaveLength(2);
  expect(spare.requests[1].turns.slice(1)).toMatchObject([
    { role: "assistant", text: expect.stringContaining("read {}") },
    { role: "user", text: expect.stringContaining("one") },
    { role: "tools", echo: "spare's", results: ["two"] },
  ]);
});

test.each([
  [
    { input: 1, output: 9 },
    { input: 3, output: 5 },
    { input: 3, output: 9 },
  ],
  [
    { input: 1, output: 9, long: { above: 100, input: 2, output: 18 } },
    { input: 3, output: 5 },
    { input: 3, output: 9, long: { above: 100, input: 3, output: 18 } },
  ],
  [undefined, { input: 15, output: 5 }, { input: 15, output: 30, assumed: expect.any(String) }],
])("a budget reckons with the dearer of %j and %j", (one, other, price) => {
  expect(withFallback({ price: one }, { price: other }).price).toEqual(price);
});
