import { afterAll, afterEach, expect, test } from "vitest";
import { z } from "zod";
import { answer, httpError, startScriptedModel } from "../../../../test/support/scripted-model.ts";
import { modelFromEnv } from "../from-env.ts";
import { askFor } from "../structured.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => server.reset());

const CHAT = "openai-compatible";
const turns = ["One.", "Two."].map((text) => ({ role: "user", text }));
const ask = (model) =>
  askFor(model, { name: "check", system: "Check.", turns }, z.object({ ok: z.boolean() }));

/** A server that turns down each request for which `isRefused` holds. */
function refusing(isRefused, message, status = 400) {
  const refusal = httpError(status, {}, JSON.stringify({ error: { message } }));
  server.always((request) =>
    isRefused(JSON.parse(request.body), request.path) ? refusal : answer({ ok: true }),
  );
}
const sent = (pick) => server.requests.map(({ body, path }) => pick(JSON.parse(body), path));

const format = (body) => body.response_format?.type;
const chatEffort = (body) => body.reasoning_effort;
const openAiEffort = (body) => body.reasoning?.effort;
const googleLevel = (body) => body.generationConfig.thinkingConfig?.thinkingLevel;
const firstRole = (body) => body.messages[0].role;

test.each([
  [CHAT, "", format, "This response_format type is unavailable now", ["json_schema", "json_object"]],
  [CHAT, "", format, "Unknown field: response_format", ["json_schema", "json_object", undefined]],
  [CHAT, "", firstRole, "System role not supported", ["system", "user"]],
  [CHAT, "", firstRole, 'jinja template: "Only user and assistant roles are supported!"', ["system", "user"]],
  [CHAT, "high", chatEffort, '"tiny" does not support thinking', ["high", undefined]],
  ["openai", "max", openAiEffort, "Unsupported value for 'reasoning.effort'.", ["max", "xhigh", "high"]],
  [
    "openai",
    "",
    (body) => body.stream,
    "Your organization must be verified to stream this model.",
    [true, undefined],
  ],
  ["azure", "", openAiEffort, "Encrypted content is not supported with this model.", ["medium", undefined]],
  ["vertex", "minimal", googleLevel, "Thinking level MINIMAL is not supported.", ["minimal", "low"]],
  [
    "anthropic",
    "",
    (body) => body.output_config?.format?.type,
    "output_config.format: Extra inputs are not permitted",
    ["json_schema", undefined],
  ],
])(
  "%s, effort %j: what is refused is left out, and stays out (%#)",
  async (provider, effort, pick, message, steps) => {
    refusing((body) => pick(body) !== steps.at(-1), message);
    const model = modelFromEnv({ ...server.env(provider), REEVE_MODEL_EFFORT: effort });
    for (const _ of ["first", "second"])
      expect(await ask(model)).toMatchObject({ answer: { ok: true }, usage: { calls: 1 } });
    expect(sent(pick)).toEqual([...steps, steps.at(-1)]);
    expect(server.requests.at(-1).prompt).toMatch(/^Check\..*One\..*Two\.$/s);
  },
);

test("a role that may call Bedrock, but not stream from it, is enough", async () => {
  const denied = "User is not authorized to perform: bedrock:InvokeModelWithResponseStream";
  refusing((_, path) => path.endsWith("-stream"), denied, 403);
  expect(await ask(modelFromEnv(server.env("bedrock")))).toMatchObject({ answer: { ok: true } });
});

test.each([
  ["low", "extraneous key [reasoningConfig] is not permitted", undefined],
  ["high", "maxTokens must be unset when maxReasoningEffort is high", "medium"],
])("Nova's effort %s gives way to %j, and the limit stays", async (effort, message, taken) => {
  const level = (body) => body.additionalModelRequestFields?.reasoningConfig.maxReasoningEffort;
  refusing((body) => level(body) === effort, message);
  const env = { REEVE_MODEL: "bedrock/amazon.nova-2-lite-v1:0", REEVE_MODEL_EFFORT: effort };
  const model = modelFromEnv({ ...server.env(), ...env });
  const limited = { ask: (request) => model.ask({ ...request, maxOutputTokens: 5000 }) };
  expect(await ask(limited)).toHaveProperty("answer");
  expect(sent((body) => [level(body), body.inferenceConfig?.maxTokens]).at(-1)).toEqual([taken, 5000]);
});

test("a refusal that names nothing costs the schema for that call only", async () => {
  refusing(format, "Bad request.");
  const model = modelFromEnv(server.env());
  for (const _ of ["first", "second"]) expect(await ask(model)).toHaveProperty("answer");
  expect(sent(format)).toEqual(["json_schema", undefined, "json_schema", undefined]);
});

test("what was left out in vain is sent again next time", async () => {
  const model = modelFromEnv(server.env("openai"));
  refusing(() => true, "No such reasoning item.");
  expect(await ask(model)).toHaveProperty("failure");
  refusing(() => false);
  await ask(model);
  expect(sent(openAiEffort)).toEqual(["medium", undefined, "medium"]);
});

test("a server that refuses everything, in words that name everything, is not asked for ever", async () => {
  refusing(() => true, "response_format, max_completion_tokens, stream, effort: system role not supported");
  expect(await ask(modelFromEnv({ ...server.env(), REEVE_MODEL_EFFORT: "max" }))).toHaveProperty("failure");
  expect(server.requests.length).toBeLessThan(10);
});
