import { afterAll, afterEach, expect, test, vi } from "vitest";
import { z } from "zod";
import { rawText } from "../../../test/support/scripted-model/replies.ts";
import { TOKENS, WIRE_FORMATS } from "../../../test/support/scripted-model/wire-formats.ts";
import { answer, httpError, startScriptedModel } from "../../../test/support/scripted-model.ts";
import { modelFromEnv } from "./from-env.ts";
import { askFor } from "./structured.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => {
  server.reset();
  vi.unstubAllGlobals();
});

const CHAT = "openai-compatible";

/** The body comes in one piece, as from a gateway that does not stream. */
const ask = (provider, status, body) =>
  askWith(provider, httpError(status, {}, typeof body === "string" ? body : JSON.stringify(body)));

function askWith(provider, reply) {
  server.always(reply);
  const model = modelFromEnv({
    ...server.env(provider),
    REEVE_MODEL_PRICE: "1,10",
    REEVE_MODEL_TIMEOUT: "60",
  });
  const schema = { type: "object", properties: { a: { type: "string" } } };
  const system = `Its JSON Schema:\n${JSON.stringify(schema)}`;
  return model.ask({ system, turns: [{ role: "user", text: "Well?" }], answer: { name: "a", schema } });
}

/** A whole answer, but for `changes`. */
const whole = (provider, changes = {}) => ({
  ...WIRE_FORMATS[provider].completion({ ...rawText("{}"), calls: [], tokens: TOKENS }, { model: "m" }),
  ...changes,
});
const chatEnd = (finish_reason, more = {}) => ({
  choices: [{ message: { role: "assistant", content: "{}" }, finish_reason, ...more }],
});
const googleEnd = (finishReason) => ({
  candidates: [{ content: { parts: [{ text: "{}" }] }, finishReason }],
});
const failed = (kind, transient, words = "") => ({
  kind,
  transient,
  message: expect.stringContaining(words),
});

const BILLING = failed("rejected", false, "billing.");
const TOO_BIG = failed("rejected", false, "review.partSize");
const FILTERED = failed("refused", false, "filter");
const LIMITED = failed("rate-limited", true);
const OUTAGE = failed("unavailable", true);

test.each([
  ["anthropic", 400, { message: "You have reached your specified workspace API usage limits." }, BILLING],
  ["anthropic", 429, { message: "No.", details: { error_code: "enforced_spend_limit_reached" } }, BILLING],
  ["anthropic", 402, { message: "No.", type: "billing_error" }, BILLING],
  ["anthropic", 409, { message: "No.", type: "conflict_error" }, OUTAGE],
  ["anthropic", 413, { message: "No.", type: "request_too_large" }, TOO_BIG],
  ["anthropic", 400, { message: "Output blocked by content filtering policy" }, FILTERED],
  ["openai", 429, { message: "No.", code: "credit_balance_exhausted" }, BILLING],
  ["openai", 429, { message: "No.", code: "organization_usage_limit_exceeded" }, BILLING],
  ["openai", 429, { message: "Request too large for m on tokens per min (TPM): Limit 30000" }, TOO_BIG],
  ["openai", 429, { message: "Rate limit reached for m on tokens per min (TPM): Limit 30000" }, LIMITED],
  ["openai", 400, { message: "No.", code: "context_length_exceeded" }, TOO_BIG],
  ["openai", 400, { message: "Your prompt was flagged as potentially violating our usage policy" }, FILTERED],
  ["google", 429, { message: "Your prepayment credits are depleted." }, BILLING],
  ["google", 429, { message: "Quota exceeded for metric: requests, limit: 0, model: m" }, BILLING],
  ["google", 429, { message: "Quota exceeded for metric: requests, limit: 10, model: m" }, LIMITED],
  ["google", 400, { message: "No.", status: "FAILED_PRECONDITION" }, failed("rejected", false, "region")],
  [CHAT, 403, { message: "No.", code: 403, metadata: { flagged_input: "spend_limit" } }, FILTERED],
  [CHAT, 200, { message: "No.", code: 402 }, BILLING],
  [CHAT, 200, { message: "No.", code: 429 }, LIMITED],
  [CHAT, 200, { message: "The maximum context length is 8192 tokens.", code: 400 }, TOO_BIG],
  [CHAT, 200, { message: "No.", code: 1234 }, OUTAGE],
])("%s: status %i with %j", async (provider, status, error, failure) => {
  expect((await ask(provider, status, { error })).failure).toEqual(failure);
});

test.each([
  ["anthropic", { stop_reason: "pause_turn" }, OUTAGE],
  ["anthropic", { stop_reason: null }, OUTAGE],
  ["anthropic", { stop_reason: "model_context_window_exceeded" }, failed("cut-off", false)],
  ["anthropic", { stop_reason: "novel" }, failed("malformed", false, "novel")],
  ["openai", { status: "cancelled" }, OUTAGE],
  ["openai", { status: "incomplete" }, OUTAGE],
  ["openai", { status: "incomplete", incomplete_details: { reason: "content_filter" } }, FILTERED],
  ["openai", { status: "incomplete", incomplete_details: { reason: "novel" } }, failed("malformed", false)],
  ["google", googleEnd("OTHER"), OUTAGE],
  ["google", googleEnd("MALFORMED_FUNCTION_CALL"), OUTAGE],
  ["google", googleEnd("LANGUAGE"), failed("malformed", false, "LANGUAGE")],
  ["google", googleEnd("RECITATION"), FILTERED],
  ["google", { candidates: undefined, promptFeedback: { blockReason: "OTHER" } }, FILTERED],
  ["google", { candidates: [] }, OUTAGE],
  [CHAT, chatEnd("abort"), OUTAGE],
  [CHAT, chatEnd("insufficient_system_resource"), OUTAGE],
  [CHAT, chatEnd(null), OUTAGE],
  [CHAT, chatEnd("novel"), failed("malformed", false, "novel")],
  [CHAT, chatEnd("stop", { error: { code: 502, message: "Lost." } }), failed("unavailable", true, "Lost.")],
  [CHAT, chatEnd("eos"), undefined],
  [CHAT, chatEnd("eos_token"), undefined],
])("%s: an answer with %j", async (provider, changes, failure) => {
  expect((await ask(provider, 200, whole(provider, changes))).failure).toEqual(failure);
  expect((await askWith(provider, { ...rawText("{}"), changes })).failure).toEqual(failure);
});

const STREAMED = ["anthropic", "openai", "google", "bedrock", "vertex", "azure"];

test.each(STREAMED)("%s is streamed, and no part of its stream passes for the whole", async (provider) => {
  const streamed = vi.fn((events) => events);
  const reply = await askWith(provider, { ...rawText("{}"), streamed });
  expect(reply).toMatchObject({ text: "{}", usage: { inputTokens: 1000, outputTokens: 100 } });
  // Bedrock ends with the usage, after the event that says why the model stopped.
  const needed = streamed.mock.calls[0][0].length - (provider === "bedrock" ? 1 : 0);
  for (let end = 0; end < needed; end++) {
    const cut = await askWith(provider, { ...rawText("{}"), streamed: (events) => events.slice(0, end) });
    expect(cut.failure).toEqual(OUTAGE);
    expect(cut.billed === "unknown" || cut.usage.costUsd === null).toBe(true);
  }
});

test.each(["anthropic", "openai", "azure"])(
  "%s: a gateway's whole reply is read, and paid for once",
  async (id) => {
    const reply = await ask(id, 200, whole(id === "azure" ? "openai" : id));
    expect([reply.text, server.requests.length]).toEqual(["{}", 1]);
  },
);

const openAiError = (code) => ({
  type: "error",
  sequence_number: 1,
  error: { type: code, code, message: "No." },
});

test.each([
  ["anthropic", 0, { type: "error", error: { type: "overloaded_error", message: "No." } }, OUTAGE, "nothing"],
  ["anthropic", 4, { type: "error", error: { type: "overloaded_error", message: "No." } }, OUTAGE, "unknown"],
  [
    "anthropic",
    4,
    { type: "error", error: { type: "rate_limit_error", message: "No." } },
    LIMITED,
    "unknown",
  ],
  ["anthropic", 4, { type: "content_block_delta", index: 0, delta: "?" }, OUTAGE, "unknown"],
  ["openai", 1, openAiError("insufficient_quota"), BILLING, "nothing"],
  ["openai", 1, openAiError("context_length_exceeded"), TOO_BIG, "nothing"],
  ["openai", 3, openAiError("server_error"), OUTAGE, "unknown"],
  ["google", 2, { error: { code: 503, message: "No.", status: "UNAVAILABLE" } }, OUTAGE, "unknown"],
  ["bedrock", 2, { modelStreamErrorException: { message: "No." } }, OUTAGE, "unknown"],
])("%s: as event %i, %j fails an otherwise whole stream", async (provider, at, event, failure, billed) => {
  const streamed = (events) => events.toSpliced(at, 0, event);
  expect(await askWith(provider, { ...rawText("{}"), streamed })).toMatchObject({ failure, billed });
});

test.each([
  ["google", { usageMetadata: { promptTokenCount: 1000, thoughtsTokenCount: 200 } }, 0.003],
  ["google", { usageMetadata: {} }, null],
  ["openai", { usage: undefined }, null],
  [CHAT, { usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 } }, 0.002],
  [CHAT, { usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1300 } }, 0.004],
  [CHAT, { usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 } }, null],
])("%s: %j costs %s", async (provider, changes, cost) => {
  expect((await ask(provider, 200, whole(provider, changes))).usage.costUsd).toBe(cost);
});

test.each([
  [503, "", "nothing"],
  [200, { error: { message: "No.", code: 429 } }, "nothing"],
  [200, { error: { message: "Lost midway.", code: 502 } }, "unknown"],
  [200, "\n", "unknown"],
])("status %i with %j is billed: %s", async (status, body, billed) => {
  expect((await ask(CHAT, status, body)).billed).toBe(billed);
});

test.each([
  ["tool_use_failed", "Tool choice is none, but model called a tool", true],
  ["json_validate_failed", "Failed to validate JSON.", false],
])(
  "Groq's %s comes after the model has run, and its words decide nothing",
  async (code, message, rejectsTools) => {
    const error = { message, code, failed_generation: "System role not supported by the tool's spend_limit" };
    expect(await ask(CHAT, 400, { error })).toMatchObject({
      failure: OUTAGE,
      billed: "unknown",
      rejectsTools,
    });
    expect(server.requests).toHaveLength(1);
  },
);

const phased = (phase) => ({
  id: phase,
  type: "message",
  role: "assistant",
  phase,
  content: [{ type: "output_text", text: `{"a":"${phase}"}`, annotations: [] }],
});

test.each(["openai", "azure"])("%s's commentary is no part of its answer", async (provider) => {
  const said = (...phases) => askWith(provider, { ...rawText(""), changes: { output: phases.map(phased) } });
  expect((await said("commentary", "final_answer")).text).toBe('{"a":"final_answer"}');
  expect((await said("commentary")).text).toBe("");
});

test("an answer that Gemini continues in a second request is read to its end", async () => {
  const part = (text, finishReason) => {
    const candidates = [{ content: { parts: [{ text }] }, finishReason, continuationToken: "more" }];
    return httpError(200, {}, JSON.stringify(whole("google", { candidates })));
  };
  server.next(part("{", "CONTINUATION"));
  expect(await askWith("google", part("}", "STOP"))).toMatchObject({
    text: "{}",
    usage: { inputTokens: 2000 },
  });
});

test("a reply of 16 MB is read", async () => {
  expect(await ask(CHAT, 200, JSON.stringify(whole(CHAT)).padEnd(16_000_000))).toMatchObject({ text: "{}" });
});

test("a longer reply fails the call, and the rest of it is not read", async () => {
  let megabytes = 0;
  const pull = (body) => (++megabytes > 40 ? body.close() : body.enqueue(Buffer.alloc(1_000_000, " ")));
  vi.stubGlobal("fetch", async () => new Response(new ReadableStream({ pull })));
  const failure = failed("malformed", false, "16 MB");
  expect(await ask(CHAT, 200, "")).toMatchObject({ failure, billed: "unknown" });
  expect(megabytes).toBeLessThan(20);
});

test("a pattern is checked here, and not sent", async () => {
  server.next(answer({ pattern: " " }), answer({ pattern: "Two words." }));
  const question = { name: "a", system: "", turns: [{ role: "user", text: "Well?" }] };
  const asked = await askFor(
    modelFromEnv(server.env()),
    question,
    z.object({ pattern: z.string().regex(/\S/) }),
  );
  expect(asked.answer).toEqual({ pattern: "Two words." });
  expect(server.requests[0].schema.properties).toEqual({ pattern: { type: "string" } });
});

test("a count of tokens is had from a server that withholds an answer cut short", async () => {
  const error = { message: "Failed to validate JSON.", failed_generation: "" };
  vi.stubGlobal("fetch", async (_url, { body }) =>
    JSON.parse(body).response_format ? Response.json({ error }, { status: 400 }) : Response.json(whole(CHAT)),
  );
  const model = modelFromEnv({ ...server.env(), REEVE_MODEL_TIMEOUT: "60" });
  const request = {
    system: "Check.",
    turns: [{ role: "user", text: "Well?" }],
    answer: { name: "a", schema: {} },
  };
  expect((await model.ask({ ...request, isOnlyCounted: true })).usage.inputTokens).toBe(TOKENS.input);
});
