import { expect, test } from "vitest";
import { UsageError } from "../../domain/errors.ts";
import { modelFromEnv } from "./from-env.ts";

const LOCAL = { REEVE_MODEL: "openai-compatible/qwen3", REEVE_MODEL_BASE_URL: "http://127.0.0.1:11434/v1" };

test.each([
  [{}, undefined],
  [{ AWS_BEARER_TOKEN_BEDROCK: "a", AZURE_API_KEY: "b", GOOGLE_VERTEX_API_KEY: "c" }, undefined],
  [{ ANTHROPIC_API_KEY: "", REEVE_MODEL: " ", REEVE_MODEL_BASE_URL: "" }, undefined],
  [{ ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "b" }, "anthropic/claude-sonnet-5-5"],
  [{ ANTHROPIC_API_KEY: "", OPENAI_API_KEY: "b\r\n", GOOGLE_GENERATIVE_AI_API_KEY: "c" }, "openai/gpt-5.4"],
  [{ GOOGLE_GENERATIVE_AI_API_KEY: "c" }, "google/gemini-3.5-flash"],
  [{ REEVE_MODEL: "OpenAI/o3", ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "b" }, "openai/o3"],
  [{ REEVE_MODEL: "google", REEVE_MODEL_API_KEY: "k" }, "google/gemini-3.5-flash"],
  [{ ...LOCAL, REEVE_MODEL: "openai-compatible/org/qwen3:8b" }, "openai-compatible/org/qwen3:8b"],
])("%j gives %s", (env, name) => {
  expect(modelFromEnv(env)?.name).toBe(name);
});

test("another variable wins, and falls back to REEVE_MODEL", () => {
  const env = { ...LOCAL, REEVE_ISSUE_MODEL: "openai-compatible/small" };
  expect(modelFromEnv(env, "REEVE_ISSUE_MODEL")?.name).toBe("openai-compatible/small");
  expect(modelFromEnv(LOCAL, "REEVE_ISSUE_MODEL")?.name).toBe("openai-compatible/qwen3");
});

test.each([
  [{ REEVE_MODEL: "hush" }, "REEVE_MODEL"],
  [{ REEVE_MODEL: "openai/", OPENAI_API_KEY: "hush" }, "REEVE_MODEL"],
  [{ ...LOCAL, REEVE_MODEL: "openai-compatible" }, "REEVE_MODEL"],
  [{ REEVE_MODEL_API_KEY: "hush" }, "REEVE_MODEL"],
  [{ REEVE_MODEL: "openai/o3", ANTHROPIC_API_KEY: "hush" }, "OPENAI_API_KEY"],
  [{ OPENAI_API_KEY: "hush hush" }, "OPENAI_API_KEY"],
  [{ ...LOCAL, REEVE_MODEL_BASE_URL: "" }, "REEVE_MODEL_BASE_URL"],
  [{ ...LOCAL, REEVE_MODEL_BASE_URL: "localhost:11434" }, "REEVE_MODEL_BASE_URL"],
  [{ ...LOCAL, REEVE_MODEL_BASE_URL: "http://hush@127.0.0.1/v1" }, "REEVE_MODEL_BASE_URL"],
  [{ ...LOCAL, REEVE_MODEL_TIMEOUT: "0" }, "REEVE_MODEL_TIMEOUT"],
  [{ ...LOCAL, REEVE_MODEL_TIMEOUT: "3m" }, "REEVE_MODEL_TIMEOUT"],
  [{ ...LOCAL, REEVE_MODEL_TIMEOUT: "99999999999" }, "REEVE_MODEL_TIMEOUT"],
  [{ ...LOCAL, REEVE_MODEL_EFFORT: "hush" }, "REEVE_MODEL_EFFORT"],
  [{ REEVE_MODEL: "bedrock", AWS_REGION: "us-east-1" }, "REEVE_MODEL"],
  [{ REEVE_MODEL: "bedrock/amazon.nova-pro-v1:0" }, "AWS_REGION"],
  [{ REEVE_MODEL: "bedrock/amazon.nova-pro-v1:0", AWS_DEFAULT_REGION: "hush.test/" }, "AWS_DEFAULT_REGION"],
  [{ REEVE_MODEL: "vertex/claude-sonnet-5-5" }, "GOOGLE_VERTEX_PROJECT"],
  [{ REEVE_MODEL: "azure/reviews", AZURE_API_KEY: "hush" }, "AZURE_RESOURCE_NAME"],
  [{ REEVE_MODEL: "azure/reviews", AZURE_OPENAI_ENDPOINT: "hush" }, "AZURE_OPENAI_ENDPOINT"],
  [{ ...LOCAL, REEVE_MODEL_PRICE: "3" }, "REEVE_MODEL_PRICE"],
  [{ ...LOCAL, REEVE_MODEL_PRICE: "3,-1" }, "REEVE_MODEL_PRICE"],
])("%j is a usage error at %s that repeats no value", (env, place) => {
  expect(() => modelFromEnv(env)).toThrow(UsageError);
  expect(() => modelFromEnv(env)).toThrow(
    expect.objectContaining({ place, message: expect.not.stringContaining("hush") }),
  );
});

test.each([
  [{}, 0],
  [{ REEVE_ISSUE_MODEL: "openai/local" }, 0],
  [{ REEVE_ISSUE_MODEL: "openai/gpt-5.4" }, 2.5],
  [{ REEVE_ISSUE_MODEL: "openai/gpt-5.4", REEVE_ISSUE_MODEL_PRICE: "1,2" }, 1],
])("with %j, the issue model's input costs %d", (more, input) => {
  const env = { OPENAI_API_KEY: "dummy", REEVE_MODEL: "openai/local", REEVE_MODEL_PRICE: "0,0", ...more };
  expect(modelFromEnv(env, "REEVE_ISSUE_MODEL").price.input).toBe(input);
});
