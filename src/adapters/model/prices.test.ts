import { expect, onTestFinished, test, vi } from "vitest";
import { priceOf } from "./price-library.ts";
import { ASSUMED_PRICE, dollarsFor, listPrice } from "./prices.ts";
import { PROVIDERS } from "./providers.ts";

// The library's figures change with each release, so none is stated here.

const defaults = PROVIDERS.flatMap(({ id, service }) =>
  service?.defaultModel ? `${id}/${service.defaultModel}` : [],
);

test.each([
  ...defaults.map((name) => [name]),
  ["bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0"],
  ["bedrock/global.anthropic.claude-sonnet-5-5"],
  ["vertex/claude-haiku-4-5@20251001"],
  ["vertex/gemini-2.5-pro"],
  ["openai-compatible/deepseek-chat", "https://api.deepseek.com/v1"],
  ["openai-compatible/anthropic/claude-sonnet-4.6", "https://openrouter.ai/api/v1"],
  ["openai/llama-3.3-70b-versatile", "https://api.groq.com/openai/v1"],
])("%s has a list price, found with no request", (name, baseUrl) => {
  const asked = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => asked.mockRestore());
  expect(listPrice(name, baseUrl)?.output).toBeGreaterThan(0);
  expect(asked).not.toHaveBeenCalled();
});

test.each([
  ["a name that only starts like a listed one", "anthropic/claude-sonnet-4-6-turbo"],
  ["a name that only holds a listed one", "bedrock/us.amazon.nova-lite-max-v1:0"],
  ["a later version", "openai-compatible/deepseek-chat-v99", "https://api.deepseek.com"],
  ["another seller's model", "openai/claude-sonnet-4-6"],
  ["a local server", "openai-compatible/gpt-5.4", "http://localhost:11434/v1"],
  ["a server with no address", "openai-compatible/deepseek-chat"],
  ["a host named like a service", "openai-compatible/deepseek-chat", "https://api.deepseek.com.corp.test/v1"],
  ["a deployment named after a cheap model", "azure/gpt-5-mini"],
  ["the same by its address", "openai-compatible/gpt-5-mini", "https://corp.openai.azure.com/openai/v1"],
  ["no name", "anthropic/"],
])("%s has no list price", (_case, name, baseUrl) => {
  expect(listPrice(name, baseUrl)).toBeUndefined();
});

test("a deployment named after a very dear model is not counted at the assumed price", () => {
  expect(listPrice("azure/o1-pro").output).toBeGreaterThan(ASSUMED_PRICE.output);
});

test("Vertex costs more outside its global endpoint", () => {
  const at = (baseUrl) => listPrice("vertex/claude-sonnet-4-6", baseUrl).input;
  expect(at("https://us-east5-aiplatform.googleapis.com/v1")).toBe(at(undefined));
  expect(at(undefined)).toBeCloseTo(1.1 * at("https://aiplatform.googleapis.com/v1"));
});

const NOW = new Date("2026-06-01T12:00:00Z");
const flat = (dollars) => ({ input_mtok: dollars, output_mtok: dollars });
const from = (start_date, dollars) => ({
  constraint: { type: "start_date", start_date },
  prices: flat(dollars),
});
const nightly = (dollars) => ({
  constraint: { type: "time_of_date", start_time: "01:00:00Z", end_time: "04:00:00Z" },
  prices: flat(dollars),
});

test.each([
  ["a past price is gone", [{ prices: flat(9) }, from("2026-01-01", 2)], 2],
  ["a coming rise counts already", [{ prices: flat(1) }, from("2026-07-01", 2)], 2],
  ["a coming cut does not", [{ prices: flat(3) }, from("2026-07-01", 2)], 3],
  ["the dearest hour counts", [{ prices: flat(9) }, from("2026-01-01", 1), nightly(4)], 4],
  ["an entry with no figures is not free", {}, undefined],
  ["a fee for each request makes it unknown", { ...flat(1), requests_kcount: 12 }, undefined],
])("%s", (_case, prices, input) => {
  expect(priceOf({ prices }, NOW)?.input).toBe(input);
});

test.each([
  [{ input: 1000, output: 10 }, 1000 * 2 + 10 * 10],
  [{ input: 1001, output: 10 }, 1001 * 4 + 10 * 15],
  [{ input: 2000, output: 0, cacheRead: 1500, cacheWrite: 400 }, 100 * 4 + 400 * 8 + 1500 * 4],
])("a long prompt's tier holds for the whole call: %j", (tokens, millionths) => {
  const tiered = (base, price) => ({ base, tiers: [{ start: 1000, price }] });
  const prices = { input_mtok: tiered(2, 4), output_mtok: tiered(10, 15), cache_write_mtok: tiered(4, 8) };
  expect(dollarsFor(priceOf({ prices }, NOW), tokens)).toBeCloseTo(millionths / 1e6, 9);
});
