import { afterEach, expect, test, vi } from "vitest";
import { Exchange } from "./api/exchange.ts";
import { modelFromEnv, modelsFromEnv } from "./from-env.ts";

const REQUEST = { system: "", turns: [{ role: "user", text: "Well?" }], answer: { name: "a", schema: {} } };
const PROXIED = {
  REEVE_MODEL: "openai/big",
  REEVE_MODEL_BASE_URL: "http://proxy.test/v1",
  REEVE_MODEL_API_KEY: "proxy-key",
};

afterEach(() => vi.restoreAllMocks());

/** Where each request would have gone, and with which key. None is sent: every provider is down. */
async function sentBy(model) {
  const sent = [];
  vi.spyOn(Exchange.prototype, "fetch").mockImplementation(async (url, init) => {
    const headers = new Headers(init.headers);
    const [key] = ["x-api-key", "api-key", "x-goog-api-key", "authorization"].flatMap(
      (name) => headers.get(name)?.replace("Bearer ", "") ?? [],
    );
    sent.push(`${new URL(url).host} ${key ?? "keyless"}`);
    return new Response("{}", { status: 503 });
  });
  return { sent, ...(await model.ask(REQUEST)) };
}

test.each([
  ["openai/small", {}, ["proxy.test proxy-key"]],
  ["anthropic/small", { ANTHROPIC_API_KEY: "own" }, ["api.anthropic.com own"]],
  [
    "openai/small",
    { REEVE_FALLBACK_MODEL: "anthropic/spare", REEVE_FALLBACK_MODEL_API_KEY: "spare" },
    ["proxy.test proxy-key", "api.anthropic.com spare"],
  ],
])("a policy's %s with %j goes to %j", async (name, env, expected) => {
  expect((await sentBy(modelsFromEnv({ ...PROXIED, ...env }).named(name))).sent).toEqual(expected);
});

test.each([
  ["anthropic/small", "Set ANTHROPIC_API_KEY"],
  ["openai-compatible/small", "not set up"],
  ["claude-code", "not set up"],
  ["codex/small", "not set up"],
  ["/bin/sh", "no known provider"],
  ["openai/../../files", "no valid model name"],
  ["codex/--trust", "no valid model name"],
])("a policy's %s is not asked: %s", async (name, why) => {
  expect(await sentBy(modelsFromEnv(PROXIED).named(name))).toMatchObject({
    sent: [],
    failure: { kind: "rejected", transient: false, message: expect.stringContaining(why) },
  });
});

test("a policy may pick an agent that the operator names, and a missing program says how to get it", async () => {
  const models = modelsFromEnv({ ...PROXIED, REEVE_ISSUE_MODEL: "claude-code", PATH: "/nowhere" });
  expect((await models.named("claude-code/haiku").ask(REQUEST)).failure).toMatchObject({
    kind: "rejected",
    message: expect.stringContaining("npm install -g @anthropic-ai/claude-code"),
  });
});

test.each([
  [{ REEVE_ISSUE_MODEL: "openai/small" }, "proxy.test proxy-key"],
  [{ REEVE_ISSUE_MODEL: "openai/small", REEVE_ISSUE_MODEL_API_KEY: "own" }, "api.openai.com own"],
  [{ REEVE_ISSUE_MODEL: "anthropic/small", ANTHROPIC_API_KEY: "own" }, "api.anthropic.com own"],
  [
    { REEVE_ISSUE_MODEL: "openai-compatible/small", REEVE_ISSUE_MODEL_BASE_URL: "http://own.test" },
    "own.test keyless",
  ],
])("the issue model of %j goes to %s", async (env, expected) => {
  expect((await sentBy(modelFromEnv({ ...PROXIED, ...env }, "REEVE_ISSUE_MODEL"))).sent).toEqual([expected]);
});

const BEDROCK = { REEVE_MODEL: "bedrock/us.anthropic.claude-sonnet-5-5", AWS_BEARER_TOKEN_BEDROCK: "own" };
const AZURE = { REEVE_MODEL: "azure/reviews", AZURE_OPENAI_API_KEY: "own" };

test.each([
  [{ ...BEDROCK, AWS_DEFAULT_REGION: "eu-west-1" }, "bedrock-runtime.eu-west-1.amazonaws.com own"],
  [{ ...AZURE, AZURE_RESOURCE_NAME: "acme" }, "acme.openai.azure.com own"],
  [
    { ...AZURE, AZURE_OPENAI_ENDPOINT: "https://acme.services.ai.azure.com/" },
    "acme.services.ai.azure.com own",
  ],
  [{ REEVE_MODEL: "vertex/gemini-3.5-flash", GOOGLE_VERTEX_API_KEY: "own" }, "aiplatform.googleapis.com own"],
  [
    {
      REEVE_MODEL: "vertex/gemini-3.5-flash",
      GOOGLE_VERTEX_API_KEY: "own",
      GOOGLE_CLOUD_PROJECT: "acme",
      GOOGLE_CLOUD_LOCATION: "europe-west4",
    },
    "europe-west4-aiplatform.googleapis.com own",
  ],
])("%j goes to %s", async (env, expected) => {
  expect((await sentBy(modelFromEnv(env))).sent).toEqual([expected]);
});

test("a policy cannot pick a cloud whose credentials are there for something else", async () => {
  const models = modelsFromEnv({ ...PROXIED, AWS_REGION: "eu-west-1", AWS_BEARER_TOKEN_BEDROCK: "own" });
  expect(await sentBy(models.named(BEDROCK.REEVE_MODEL))).toMatchObject({
    sent: [],
    failure: { kind: "rejected" },
  });
});
