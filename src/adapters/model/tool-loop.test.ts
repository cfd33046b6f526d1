import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { SIGNATURE } from "../../../test/support/scripted-model/wire-formats.ts";
import {
  answer,
  httpError,
  rawText,
  startScriptedModel,
  toolCall,
  toolCalls,
} from "../../../test/support/scripted-model.ts";
import { modelFromEnv } from "./from-env.ts";
import { repositoryTools } from "./repository-tools.ts";
import { askFor } from "./structured.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => server.reset());

const files = new Map([
  ["a.txt", Buffer.from("apples\n")],
  ["b.txt", Buffer.from("bananas\n")],
  ["c.txt", Buffer.from("cherries\n".repeat(300))],
  ["d.txt", Buffer.from("damsons!\n".repeat(300))],
]);
const sources = {
  paths: async () => [...files.keys()],
  read: async (path) => files.get(path),
  contents: async () => ({ files, leftOut: new Map() }),
};
const tools = repositoryTools(sources, async (text) => text);
const NAMES = ["read_file", "list_files", "search_files", "find_symbol"];
const GOOD = answer({ ok: true });
const READ = toolCall("read_file", { path: "a.txt" });
const QUESTION = { name: "check", system: "Check.", turns: [{ role: "user", text: "Well?" }], tools };
const ask = (env, more = {}) =>
  askFor(modelFromEnv(env), { ...QUESTION, ...more }, z.object({ ok: z.boolean() }));
const stated = (status, message) => httpError(status, {}, JSON.stringify({ error: { message } }));
const offered = () => server.requests.map((request) => request.tools);
const times = (text, part) => text.split(part).length - 1;

describe.each([
  ["anthropic", {}],
  ["anthropic", { REEVE_MODEL: "anthropic/claude-sonnet-4-20250514" }],
  ["openai", {}],
  ["google", {}],
  ["google", { REEVE_MODEL: "google/gemini-3.5-flash" }],
  ["openai-compatible", {}],
  ["bedrock", {}],
  ["bedrock", { REEVE_MODEL: "bedrock/us.amazon.nova-2-lite-v1:0" }],
  ["vertex", {}],
  ["azure", {}],
])("%s %j", (provider, choice) => {
  const env = { ...server.env(provider), ...choice };

  test("is shown each result and its own signed reasoning, and the usage adds up", async () => {
    server.next(toolCalls(["list_files"], ["search_files", { text: "BANANA" }]), READ, GOOD);
    expect(await ask({ ...env, REEVE_MODEL_PRICE: "1000,0" })).toEqual({
      answer: { ok: true },
      usage: { calls: 3, inputTokens: 3000, outputTokens: 300, costUsd: 3 },
    });
    expect(offered()).toEqual([NAMES, NAMES, NAMES]);
    expect(server.requests[2].prompt).toMatch(/a\.txt\nb\.txt.*b\.txt\n1: bananas.*1: apples/s);
    expect(server.requests.map(({ body }) => times(body, SIGNATURE))).toEqual([0, 1, 2]);
    for (const { schema } of server.requests) expect(schema.required).toEqual(["ok"]);
  });

  // Claude is only told, since another `tool_choice` would void its cache.
  const inLastStep = /anthropic|bedrock/.test(provider) ? NAMES : [];

  test("is told to answer in the last step, with every result in view", async () => {
    server.always(({ prompt }) => (prompt.includes("Answer now") ? GOOD : READ));
    expect(await ask(env)).toMatchObject({ answer: { ok: true }, usage: { calls: 6 } });
    expect([offered()[5], times(server.requests[5].prompt, "1: apples")]).toEqual([inLastStep, 5]);
  });

  test("is asked once more, with no tools at all, if it calls one in the last step", async () => {
    server.next(READ, READ, GOOD);
    expect(await ask(env, { limits: { steps: 2 } })).toMatchObject({ answer: { ok: true } });
    expect(server.requests[2].body).not.toContain("search_files");
  });

  test("gives no answer if it calls tools for ever", async () => {
    server.always(READ);
    expect((await ask(env, { limits: { steps: 2 } })).failure.kind).toBe("malformed");
    expect(offered()).toEqual([NAMES, inLastStep, []]);
  });

  test("is told of an unknown tool and of bad arguments", async () => {
    server.next(toolCalls(["run_shell"], ["read_file", { path: 7 }], ["read_file", '{"path":']), GOOD);
    expect(await ask(env)).toMatchObject({ answer: { ok: true } });
    expect(server.requests[1].prompt).toMatch(/no such tool.*do not fit.*not one JSON object/s);
  });

  test("is asked again without tools if it rejects them", async () => {
    server.next(stated(400, "Unsupported."), GOOD);
    expect(await ask(env)).toMatchObject({ answer: { ok: true }, usage: { calls: 2 } });
    expect(server.requests[1].body).not.toContain("read_file");
  });

  test("repairs an answer with the results still in view", async () => {
    server.next(READ, rawText("Yes."), GOOD);
    expect(await ask(env)).toMatchObject({ answer: { ok: true } });
    expect(server.requests[2]).toMatchObject({ tools: [], prompt: expect.stringContaining("1: apples") });
  });
});

test.each([
  [stated(500, "tools param requires --jinja flag"), 2],
  [stated(404, "No endpoints found that support tool use."), 2],
  [stated(400, "No."), 2],
  [stated(400, "API key not valid."), 1],
  [stated(429, "Too many tool calls."), 1],
  [httpError(401), 1],
  [httpError(503), 1],
])("after %j, the calls number %i", async (reply, calls) => {
  server.always(reply);
  expect(await ask(server.env())).toMatchObject({ failure: {}, usage: { calls } });
});

test("what the model says while it still wants a tool is not its answer", async () => {
  const content = [
    { type: "text", text: '{"ok":true}' },
    { type: "tool_use", id: "late", name: "read_file", input: { path: "b.txt" } },
  ];
  server.next(READ, { ...READ, changes: { content } }, answer({ ok: false }));
  expect(await ask(server.env("anthropic"), { limits: { steps: 2 } })).toMatchObject({
    answer: { ok: false },
  });
  expect(server.requests[2].prompt).toMatch(/1: apples.*Answer now[^\n]*$/s);
  expect(server.requests[2].prompt).not.toContain("form only");
});

const signed = [{ type: "reasoning.encrypted", data: "sealed" }];

test.each([
  ["DeepSeek", { reasoning_content: "Hm." }],
  ["DeepSeek, with nothing to think", { reasoning_content: "" }],
  ["Groq", { reasoning: "Hm." }],
  ["OpenRouter", { reasoning: "Hm.", reasoning_details: signed }],
  ["LiteLLM", { reasoning_content: "Hm.", thinking_blocks: signed }],
  ["Mistral", {}, [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }]],
])(
  "%s gets its reasoning back in the fields that it used, and no others",
  async (_name, fields, content = null) => {
    const tool_calls = [{ id: "c", type: "function", function: { name: "list_files", arguments: "{}" } }];
    const message = { role: "assistant", content, tool_calls, ...fields };
    server.next({ ...READ, changes: { choices: [{ message, finish_reason: "tool_calls" }] } }, GOOD);
    await ask(server.env());
    expect(JSON.parse(server.requests[1].body).messages[2]).toEqual({ ...message, content: null });
  },
);

test("a refusal of one conversation's reasoning does not turn reasoning off for the next", async () => {
  const model = modelFromEnv(server.env("openai"));
  server.next(READ, stated(400, "The encrypted content gAAA could not be verified."), GOOD, GOOD);
  for (const _ of ["first", "second"]) await askFor(model, QUESTION, z.object({ ok: z.boolean() }));
  expect(JSON.parse(server.requests[3].body).reasoning).toEqual({ effort: "medium" });
});

test("calls beyond a step's limit are not run", async () => {
  server.next(toolCalls(["read_file", { path: "a.txt" }], ["read_file", { path: "b.txt" }]), GOOD);
  await ask(server.env(), { limits: { callsPerStep: 1 } });
  expect(server.requests[1].prompt).toMatch(/apples.*only 1 call/s);
  expect(server.requests[1].prompt).not.toContain("bananas");
});

test("the budget is stated after the task, and each round says what is left of it", async () => {
  server.next(READ, GOOD, GOOD);
  await ask(server.env(), { limits: { steps: 3, bytes: 9000 } });
  await ask(server.env(), { limits: { steps: 5, bytes: 2000 } });
  const [first, second, other] = server.requests.map(({ body }) => JSON.parse(body).messages);
  expect(first.at(-1).content).toMatch(/Well\?.*2 rounds and 9000 bytes of results, with up to 16 calls/s);
  const [result, left] = second.at(-1).content.split("\n\n");
  expect(left).toBe(`Left: 1 round and ${9000 - result.length} bytes of results.`);
  expect(other[0]).toEqual(first[0]);
});

test("the calls of a round share the room, and what does not fit is cut and ends the looking", async () => {
  server.next(toolCalls(...["c.txt", "a.txt", "d.txt"].map((path) => ["read_file", { path }])), GOOD);
  await ask(server.env(), { limits: { bytes: 3000 } });
  expect(offered()).toEqual([NAMES, []]);
  const { messages } = JSON.parse(server.requests[1].body);
  const results = messages.slice(-3).map(({ content }) => content.split("\n\n")[0]);
  const [cherries, damsons] = [times(results[0], "cherries"), times(results[2], "damsons")];
  expect(results[0]).toContain(`Read on with startLine ${cherries + 1}.`);
  expect(results[1]).toContain("1: apples");
  expect(Math.abs(cherries - damsons)).toBeLessThan(3);
  expect(results.join("").length).toSatisfy((size) => size > 2950 && size <= 3000);
});

test("tools that edit stay in use when no bytes are left", async () => {
  server.next(READ, GOOD);
  await ask(server.env(), { tools: { ...tools, canEdit: true }, limits: { bytes: 10 } });
  expect(offered()).toEqual([NAMES, NAMES]);
  expect(server.requests[1].prompt).toMatch(/was cut.*Left: 4 rounds and 0 bytes/s);
});

test("Anthropic is asked to cache what a later request repeats, and no more", async () => {
  const turns = ["One.", "Two.", "Three."].map((text, index) => ({
    role: "user",
    text,
    isShared: index < 2,
  }));
  server.next(GOOD, READ, GOOD);
  await ask(server.env("anthropic"), { turns, tools: undefined });
  await ask(server.env("anthropic"), { turns });
  const marks = server.requests.map(({ body }) => {
    const { system, messages } = JSON.parse(body);
    const blocks = [...system, ...messages.flatMap(({ content }) => content)];
    return blocks.filter((block) => block.cache_control).map(({ text, type }) => text?.slice(0, 6) ?? type);
  });
  expect(marks).toEqual([
    ["Check.", "Two."],
    ["Check.", "Two.", "Your b"],
    ["Check.", "Two.", "Your b", "tool_result"],
  ]);
});

test.each([
  ["anthropic", { read: 600, written: 200 }],
  ["openai", { read: 600, written: 0 }],
  ["google", { read: 600, written: 0 }],
])("%s's cached tokens have their own price", async (provider, cache) => {
  const { input, output, cachedInput, cacheWrite = 0 } = modelFromEnv(server.env(provider)).price;
  expect(cachedInput).toBeLessThan(input);
  const millionths =
    (400 - cache.written) * input + cache.written * cacheWrite + 600 * cachedInput + 100 * output;
  server.always({ ...GOOD, cache });
  const { usage } = await ask(server.env(provider));
  expect(usage).toMatchObject({ inputTokens: 1000, costUsd: expect.closeTo(millionths / 1e6, 9) });
});

test("the scripted server can count tokens by size", async () => {
  const counting = await startScriptedModel({ countTokens: true });
  onTestFinished(() => counting.stop());
  counting.always(GOOD);
  const { usage } = await ask(counting.env(), { tools: undefined });
  expect(usage).toMatchObject({
    inputTokens: Math.ceil(counting.requests[0].body.length / 4),
    outputTokens: 3,
  });
});
