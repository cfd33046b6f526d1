import { expect, test } from "vitest";
import { servedContextSize } from "./served-size.ts";

const ORIGIN = "http://127.0.0.1:9";

async function sizeAt(pages, { base = "/v1", apiKey = "" } = {}) {
  const asked = [];
  const fetch = async (url, init) => {
    asked.push({ url, ...init });
    const page = pages[new URL(url).pathname];
    if (page instanceof Error) throw page;
    return page instanceof Response ? page : Response.json(page ?? {}, { status: page ? 200 : 404 });
  };
  return { asked, size: await servedContextSize({ baseUrl: ORIGIN + base, model: "qwen3", apiKey, fetch }) };
}

const listing = (fields) => ({
  data: [
    { id: "other", max_model_len: 1, context_length: 1 },
    { id: "qwen3", ...fields },
  ],
});

test.each([
  ["llama.cpp", { "/props": { default_generation_settings: { n_ctx: 8192 } } }],
  ["Ollama", { "/api/ps": { models: [{ name: "Qwen3:latest", context_length: 8192 }] } }],
  ["LM Studio", { "/api/v0/models": listing({ max_context_length: 131_072, loaded_context_length: 8192 }) }],
  ["vLLM", { "/v1/models": listing({ max_model_len: 8192 }) }],
  ["OpenRouter", { "/props": new Response("<html>"), "/v1/models": listing({ context_length: 8192 }) }],
  ["Groq", { "/props": new Error("reset"), "/v1/models": listing({ context_window: 8192 }) }],
])("the size in force at %s is found", async (_, pages) => {
  expect((await sizeAt(pages)).size).toBe(8192);
});

test.each([
  ["what a model was trained for", { "/api/v0/models": listing({ max_context_length: 131_072 }) }],
  ["another model's size", { "/api/ps": { models: [{ name: "qwen3:4b", context_length: 8192 }] } }],
  ["the zero of llama.cpp's router", { "/props": { default_generation_settings: { n_ctx: 0 } } }],
  ["text", { "/v1/models": listing({ max_model_len: "large" }) }],
])("%s is no size", async (_, pages) => {
  expect((await sizeAt(pages)).size).toBeUndefined();
});

test("only the endpoint is asked, below its own path and with its key, and no redirect is followed", async () => {
  const { asked } = await sizeAt({}, { base: "/llm/v1/", apiKey: "dummy" });
  const paths = ["props?model=qwen3", "api/ps", "api/v0/models", "v1/models"];
  const headers = { authorization: "Bearer dummy" };
  expect(asked).toMatchObject(
    paths.map((path) => ({ url: `${ORIGIN}/llm/${path}`, headers, redirect: "manual" })),
  );
});
