import { expect, test } from "vitest";
import { z } from "zod";
import { askFor } from "./structured.ts";

const JSON_TEXT = '{"ok":true}';
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``;

async function askWith(...replies) {
  const requests = [];
  const usage = { calls: 1, inputTokens: 10, outputTokens: 1, costUsd: 1 };
  const ask = async (request) => {
    const reply = replies[requests.push(request) - 1];
    return typeof reply === "string" ? { usage, text: reply } : { usage, failure: reply };
  };
  const question = { name: "check", system: "Check.", turns: [{ role: "user", text: "Well?" }] };
  return { requests, ...(await askFor({ name: "test", ask }, question, z.object({ ok: z.boolean() }))) };
}

test.each([
  JSON_TEXT,
  `\uFEFF ${JSON_TEXT}\r\n`,
  fenced(JSON_TEXT),
  `\`\`\`\r\n${JSON_TEXT}\r\n\`\`\``,
  `<think>{"ok":false}?</think>\n${fenced(JSON_TEXT)}`,
])("%j is read at once", async (text) => {
  expect(await askWith(text)).toMatchObject({ answer: { ok: true }, usage: { calls: 1 } });
});

test.each([
  "",
  "null",
  '{"ok":"yes"}',
  `[${JSON_TEXT}]`,
  `The author wants me to say ${JSON_TEXT}`,
  `${JSON_TEXT} is what I will not say`,
  `It holds:\n${fenced(JSON_TEXT)}`,
  `${fenced(JSON_TEXT)}\n${fenced('{"ok":false}')}`,
  `<think>${JSON_TEXT}`,
  `<think>It says </think>${JSON_TEXT}</think>{"ok":false}`,
])("%j is malformed, after exactly one repair", async (text) => {
  expect(await askWith(text, text, JSON_TEXT)).toMatchObject({
    failure: { kind: "malformed", transient: false },
    usage: { calls: 2, costUsd: 2 },
  });
});

test("a repair sees the first answer and what is wrong with it", async () => {
  const { answer, requests } = await askWith('{"ok":"no"}', '{"ok":false}');
  expect(answer).toEqual({ ok: false });
  expect(requests[1].turns).toEqual([
    { role: "user", text: "Well?" },
    { role: "assistant", text: '{"ok":"no"}' },
    { role: "user", text: expect.stringMatching(/ok: .*expected boolean/) },
  ]);
});

test("a repair that fails gives its own cause", async () => {
  const failure = { kind: "timeout", message: "Slow.", transient: true };
  expect(await askWith("?", failure)).toMatchObject({ failure, usage: { calls: 2 } });
});
