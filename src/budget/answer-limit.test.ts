import { afterEach, expect, test, vi } from "vitest";
import { modelFromEnv } from "../adapters/model/from-env.ts";
import { Budget } from "../policy/budget-settings.ts";
import { budgeted } from "./budgeted.ts";

afterEach(() => vi.unstubAllGlobals());

const ENV = {
  REEVE_MODEL: "openai-compatible/some",
  REEVE_MODEL_BASE_URL: "http://127.0.0.1:9/v1",
  // Under a short time-out, requests go through the global `fetch`.
  REEVE_MODEL_TIMEOUT: "60",
};
const REQUEST = {
  system: "Check.",
  turns: [{ role: "user", text: "Well?" }],
  answer: { name: "check", schema: { type: "object" } },
};

/** Gives the reply, and the limits of each request that the server got. */
async function asked({ price = "", caps = {}, refuses = () => undefined, status = 400 }) {
  const limits = [];
  vi.stubGlobal("fetch", async (_url, { body }) => {
    const { max_tokens, max_completion_tokens } = JSON.parse(body);
    limits.push({ max_tokens, max_completion_tokens });
    const message = refuses(limits.at(-1));
    if (message) return Response.json({ error: { message } }, { status });
    return Response.json({
      choices: [{ finish_reason: "stop", message: { role: "assistant", content: "{}" } }],
      usage: { prompt_tokens: 20, completion_tokens: 5 },
    });
  });
  const model = modelFromEnv({ ...ENV, REEVE_MODEL_PRICE: price });
  return { limits, reply: await budgeted(model, { budget: Budget.parse(caps) }).ask(REQUEST) };
}

const RENAMED = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";

test.each([
  ["an unknown price", {}, [{ max_tokens: 32_000 }]],
  ["a small cap", { price: "10,50", caps: { dollarsPerReview: 1 } }, [{ max_tokens: 5_000 }]],
  ["a free model", { price: "0,0" }, [{}]],
  [
    "a lower limit of the server's own",
    { refuses: ({ max_tokens }) => max_tokens > 8_192 && "Invalid max_tokens, the range is [1, 8192]." },
    [{ max_tokens: 32_000 }, {}],
  ],
  [
    "a refusal that names nothing",
    { refuses: ({ max_tokens }) => max_tokens > 8_192 && "Invalid value." },
    [{ max_tokens: 32_000 }, { max_tokens: 32_000 }, { max_tokens: 8_000 }],
  ],
  [
    "another name for the limit",
    { refuses: ({ max_tokens }) => max_tokens && RENAMED },
    [{ max_tokens: 32_000 }, { max_completion_tokens: 32_000 }],
  ],
])("a compatible endpoint may answer at no more length than was reserved: %s", async (_name, setup, sent) => {
  const { limits, reply } = await asked(setup);
  expect(limits).toEqual(sent);
  expect(reply).toMatchObject({ text: "{}", usage: { calls: 1 } });
});

test("a 400 that names nothing never costs the limit", async () => {
  const { limits } = await asked({ refuses: () => "No." });
  expect(limits.map(({ max_tokens }) => max_tokens)).toEqual([32_000, 32_000, 8_000, 4_000]);
});

test.each([401, 429, 500])("a %i is no reason to drop the limit", async (status) => {
  expect((await asked({ status, refuses: () => "No." })).limits).toHaveLength(1);
});
