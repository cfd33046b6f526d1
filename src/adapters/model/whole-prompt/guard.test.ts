import { afterEach, describe, expect, test, vi } from "vitest";
import { codesIn } from "../../../../test/support/scripted-model/probes.ts";
import { modelFromEnv } from "../from-env.ts";

afterEach(() => vi.unstubAllGlobals());

const ENV = {
  REEVE_MODEL: "openai-compatible/local",
  REEVE_MODEL_BASE_URL: "http://127.0.0.1:9/v1",
  // Under a short time-out, requests go through the global `fetch`.
  REEVE_MODEL_TIMEOUT: "60",
};
const code = (characters) =>
  Array.from({ length: characters / 50 }, (_, n) =>
    `+  const total${n} = price(order) * count;`.padEnd(49),
  ).join("\n");
const user = (text) => ({ role: "user", text });
const round = (result) => ({
  role: "tools",
  calls: [{ id: "1", name: "read", input: "{}" }],
  results: [result],
});
const asking = (...turns) => ({
  system: "Review this.",
  turns,
  answer: { name: "a", schema: { type: "object" } },
});

const lengthOf = (texts) => texts.join("").length;
/** Each gives what is left of the messages, the first being the system's, in a window of so many characters. */
const CUTS = {
  "its start": (texts, room) => [texts.join("").slice(-room)],
  "its end": (texts, room) => [texts.join("").slice(0, room)],
  "its middle": (texts, room) => [texts.join("").slice(0, room / 2), texts.join("").slice(-room / 2)],
  "all but half a window": (texts, room) => [texts.join("").slice(-room / 2)],
  "the oldest messages": (texts, room) => without(texts, room, () => 1),
  "the middle messages": (texts, room) => without(texts, room, (length) => Math.floor(length / 2)),
};

function without(texts, room, next) {
  if (lengthOf(texts) <= room) return texts;
  if (texts.length <= 2) return CUTS["its start"](texts, room);
  return without(texts.toSpliced(next(texts.length), 1), room, next);
}

const byFour = (text) => ({ prompt_tokens: Math.ceil(text.length / 4) });

/** A chat server, and a model that repeats the codes it is shown unless `isWeak`. */
function aServer({ room = Infinity, cut = CUTS["its start"], usage = byFour, isWeak = false, refuses } = {}) {
  const bodies = [];
  vi.stubGlobal("fetch", async (_url, { body }) => {
    const json = JSON.parse(body);
    bodies.push(json);
    const texts = json.messages.map(({ content }) => content || "");
    const message = refuses?.(json, lengthOf(texts));
    if (message) return Response.json({ error: { message } }, { status: 400 });
    const seen = (lengthOf(texts) > room ? cut(texts, room) : texts).join("");
    const content = JSON.stringify({ codes: codesIn(seen).slice(isWeak ? 1 : 0) });
    const counts = usage(seen, bodies.length);
    return Response.json({
      choices: [{ finish_reason: "stop", message: { role: "assistant", content } }],
      usage: counts && { ...counts, completion_tokens: 5 },
    });
  });
  return { bodies, model: modelFromEnv(ENV) };
}

const REFUSED = { kind: "rejected", message: expect.stringContaining("context length") };
const COUNTS = {
  "what it read": byFour,
  "what it read, in small tokens": (text) => ({ prompt_tokens: Math.ceil(text.length / 2.5) }),
  nothing: () => undefined,
  "a fixed figure": () => ({ prompt_tokens: 1000 }),
};

describe.each(Object.keys(COUNTS))("a server that reports %s", (counts) => {
  const conversation = asking(user(code(1_000)), round(code(1_000)), user(code(38_000)));
  const whole = lengthOf([conversation.system, code(1_000), code(1_000), code(38_000)]);

  test.each(Object.keys(CUTS))("is caught dropping %s, however little is over", async (cut) => {
    for (const room of [9_000, 30_000, whole - 20]) {
      const { model } = aServer({ room, cut: CUTS[cut], usage: COUNTS[counts] });
      expect((await model.ask(conversation)).failure).toMatchObject(REFUSED);
    }
  });

  test("is believed when it read everything", async () => {
    const { model } = aServer({ room: whole * 1.1, usage: COUNTS[counts] });
    expect(await model.ask(conversation)).toHaveProperty("text");
  });
});

test("4,096 tokens for 79,000 characters needs no second call", async () => {
  const { model, bodies } = aServer({ room: 4 * 4096 });
  const { failure } = await model.ask(asking(user(code(79_000))));
  expect([failure.message, bodies.length]).toEqual([expect.stringContaining("reported 4,096 tokens"), 1]);
});

test.each([4 * 2048, 9_000])("a short prompt is checked too, in a window of %i characters", async (room) => {
  const text = "Take it in turn to see if all of it is in use. ".repeat(220);
  expect((await aServer({ room }).model.ask(asking(user(text)))).failure).toMatchObject(REFUSED);
});

test.each(Object.keys(CUTS))("with no count, a short prompt that loses %s is caught", async (cut) => {
  const { model } = aServer({ room: 4 * 2048, cut: CUTS[cut], usage: () => undefined });
  expect((await model.ask(asking(user(code(10_000))))).failure).toMatchObject(REFUSED);
});

test("a stand-in with one answer and no count may be given a short prompt, and no long one", async () => {
  const choices = [{ finish_reason: "stop", message: { role: "assistant", content: "{}" } }];
  vi.stubGlobal("fetch", async () => Response.json({ choices }));
  expect(await modelFromEnv(ENV).ask(asking(user(code(10_000))))).toHaveProperty("text");
  expect((await modelFromEnv(ENV).ask(asking(user(code(20_000))))).failure).toMatchObject(REFUSED);
});

test("a short message of costly characters that is dropped whole is caught", async () => {
  const usage = (text) => ({ prompt_tokens: Math.ceil(Buffer.byteLength(text) / 4) + 350 });
  const { model } = aServer({ room: 9_500, cut: CUTS["the oldest messages"], usage });
  const request = {
    ...asking(user("語".repeat(900)), { role: "assistant", text: "Go on." }, user("Well?")),
    system: "Review everything. ".repeat(470),
  };
  expect((await model.ask(request)).failure).toMatchObject(REFUSED);
});

const cached = (text) => ({
  prompt_tokens: 40,
  prompt_tokens_details: { cached_tokens: Math.ceil(text.length / 4) - 40 },
});

test.each([
  ["four characters a token", byFour, code(60_000)],
  ["a dense tokenizer", (text) => ({ prompt_tokens: Math.ceil(text.length / 6) }), code(60_000)],
  [
    "runs of whitespace",
    (text) => ({ prompt_tokens: text.split(/\s+/).length }),
    `word${" ".repeat(90)}`.repeat(700),
  ],
  ["a cache that is counted apart", cached, code(60_000)],
  ["a fixed figure, for a short prompt", () => ({ prompt_tokens: 1000 }), code(6_000)],
  ["more tokens than the prompt has bytes", () => ({ prompt_tokens: 100_000 }), code(60_000)],
  ["no usage, for a tiny prompt", () => undefined, code(6_000)],
])("an honest server needs no skill of its model: %s", async (_name, usage, text) => {
  expect(await aServer({ usage, isWeak: true }).model.ask(asking(user(text)))).toHaveProperty("text");
});

test("a server that leaves its cache out of the count is not accused", async () => {
  const usage = (text, call) => (call === 1 ? byFour(text) : { prompt_tokens: 133 });
  expect(await aServer({ usage }).model.ask(asking(user(code(60_000))))).toHaveProperty("text");
});

test("a model that fumbles the codes is told apart from a cut", async () => {
  const { model } = aServer({ usage: () => undefined, isWeak: true });
  const { failure } = await model.ask(asking(user(code(60_000))));
  expect(failure.message).toMatch(/may not have read.*17 of 18 codes.*stronger model/);
});

test.each([
  ["a prompt that is too long", (_json, length) => length > 60_100 && "It exceeds the context size."],
  ["a limit on the answer", (json) => json.max_tokens && "Unsupported parameter."],
])("a server that turns down %s is believed", async (_name, refuses) => {
  expect(await aServer({ refuses }).model.ask(asking(user(code(60_000))))).toHaveProperty("text");
});

test("one check serves a panel and smaller prompts, is counted, and does not serve a larger one", async () => {
  const { model, bodies } = aServer({ room: 61_000 });
  const panel = ["quality", "security", "tests"].map((brief) =>
    model.ask(asking(user(code(60_000)), user(brief))),
  );
  const replies = [...(await Promise.all(panel)), await model.ask(asking(user(code(30_000))))];
  expect(replies.map(({ usage }) => usage.calls).sort()).toEqual([1, 1, 1, 2]);
  expect(bodies.flatMap(({ max_tokens }) => max_tokens ?? [])).toEqual([16]);
  expect((await model.ask(asking(user(code(61_500))))).failure).toMatchObject(REFUSED);
});

test("a fallback's prompt is checked as well", async () => {
  aServer({ room: 50_000 });
  const serve = fetch;
  vi.stubGlobal("fetch", (url, init) =>
    init.body.includes('"local"') ? new Response("", { status: 503 }) : serve(url, init),
  );
  const model = modelFromEnv({ ...ENV, REEVE_FALLBACK_MODEL: "openai-compatible/spare" });
  expect((await model.ask(asking(user(code(60_000))))).failure.message).toContain("context length");
});

describe("a short conversation, on a server that drops its oldest message to fit", () => {
  const conversation = (result) => ({ ...asking(user(code(400)), round(result)), system: code(9_000) });
  const usage = COUNTS["what it read, in small tokens"];

  test("is refused when a tool's result pushes the diff out", async () => {
    const { model } = aServer({ room: 11_200, cut: CUTS["the oldest messages"], usage });
    expect(await model.ask(conversation(code(1_000)))).toHaveProperty("text");
    expect((await model.ask(conversation(code(2_000)))).failure).toMatchObject(REFUSED);
  });

  test("is refused on the counts alone, though a longer one fitted and the codes would", async () => {
    const cut = (texts) => (texts.at(-1).includes("dense") ? texts.toSpliced(1, 1) : texts);
    const { model } = aServer({ room: 0, cut, usage });
    expect(await model.ask(conversation(code(2_100)))).toHaveProperty("text");
    expect((await model.ask(conversation(`${code(2_000)} dense`))).failure).toMatchObject(REFUSED);
  });
});

test("a short, dense prompt that is cut to a window of 18 times 256 tokens is caught", async () => {
  const { model } = aServer({ room: 4_608 * 2.5, usage: COUNTS["what it read, in small tokens"] });
  expect((await model.ask(asking(user(code(13_000))))).failure).toMatchObject(REFUSED);
});
