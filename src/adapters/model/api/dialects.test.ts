import { afterAll, afterEach, expect, test } from "vitest";
import { startScriptedModel } from "../../../../test/support/scripted-model.ts";
import { modelFromEnv } from "../from-env.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => server.reset());

const schema = { type: "object", properties: { a: { type: "string" } }, additionalProperties: false };
const REQUEST = {
  system: `Its JSON Schema:\n${JSON.stringify(schema)}`,
  turns: [{ role: "user", text: "Well?" }],
  answer: { name: "a", schema },
  maxOutputTokens: 10_000,
};

async function sentBy(env, variable = undefined) {
  expect(await modelFromEnv({ ...server.env(), ...env }, variable).ask(REQUEST)).toHaveProperty("text");
  expect(server.requests).toHaveLength(1);
  const body = JSON.parse(server.requests[0].body);
  const { thinking, output_config, reasoning, reasoning_effort } = body.additionalModelRequestFields ?? body;
  const { maxOutputTokens, thinkingConfig, maxTokens } = body.generationConfig ?? body.inferenceConfig ?? {};
  const limit = body.max_tokens ?? body.max_output_tokens ?? maxOutputTokens ?? maxTokens;
  return {
    limit,
    effort: output_config?.effort ?? reasoning?.effort ?? reasoning_effort,
    ...thinking,
    ...thinkingConfig,
  };
}

const ADAPTIVE = { type: "adaptive", display: "summarized" };

test.each([
  ["openai/gpt-5.4", "", { effort: "medium" }],
  ["openai/gpt-5.4", " High", { effort: "high" }],
  ["openai/gpt-5.4", "none", { effort: "none" }],
  ["openai/gpt-4.1", "high", {}],
  ["azure/reviews", "", { effort: "medium" }],
  ["anthropic/claude-sonnet-5-5", "", ADAPTIVE],
  ["anthropic/claude-sonnet-5-5", "low", { ...ADAPTIVE, effort: "low" }],
  ["anthropic/claude-sonnet-5-5", "none", { type: "between_tools", effort: "low" }],
  ["anthropic/claude-opus-4-6", "max", { ...ADAPTIVE, effort: "max" }],
  ["anthropic/claude-opus-4-6", "none", { type: "disabled", effort: "low" }],
  ["anthropic/claude-haiku-4-5-20251001", "", {}],
  ["anthropic/claude-haiku-4-5", "low", { type: "enabled", budget_tokens: 2048 }],
  ["anthropic/claude-haiku-4-5", "high", { type: "enabled", budget_tokens: 5000 }],
  ["anthropic/claude-sonnet-4-20250514", "", {}],
  ["anthropic/claude-3-7-sonnet-latest", "", {}],
  ["google/gemini-3.5-flash", "", { includeThoughts: true }],
  ["google/gemini-3.5-flash", "max", { includeThoughts: true, thinkingLevel: "high" }],
  ["google/gemini-2.5-flash", "low", { includeThoughts: true, thinkingBudget: 2048 }],
  ["google/gemini-2.5-flash", "none", { includeThoughts: false, thinkingBudget: 0 }],
  ["vertex/gemini-3.5-flash", "low", { includeThoughts: true, thinkingLevel: "low" }],
  ["bedrock/eu.anthropic.claude-sonnet-5-5", "high", { ...ADAPTIVE, effort: "high" }],
  ["bedrock/anthropic.claude-haiku-4-5-20251001-v1:0", "low", { type: "enabled", budget_tokens: 2048 }],
  ["bedrock/openai.gpt-oss-120b-1:0", "high", { effort: "high" }],
  ["bedrock/amazon.nova-pro-v1:0", "", {}],
  ["openai-compatible/qwen3", "", {}],
  ["openai-compatible/qwen3", "low", { effort: "low" }],
])("%s at effort %j is sent %j, within the limit on its answer", async (model, effort, expected) => {
  expect(await sentBy({ REEVE_MODEL: model, REEVE_MODEL_EFFORT: effort })).toEqual({
    ...expected,
    limit: 10_000,
  });
});

test.each([
  [{}, "high"],
  [{ REEVE_ISSUE_MODEL_EFFORT: "low" }, "low"],
])("with %j, the issue model's effort is %s", async (more, effort) => {
  const env = { REEVE_MODEL_EFFORT: "high", REEVE_ISSUE_MODEL: "openai-compatible/small", ...more };
  expect(await sentBy(env, "REEVE_ISSUE_MODEL")).toMatchObject({ effort });
});

test.each(["openai", "azure"])("%s is told to keep nothing", async (provider) => {
  await sentBy(server.env(provider));
  expect(JSON.parse(server.requests[0].body).store).toBe(false);
});
