import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { z } from "zod";
import { answer, httpError, startScriptedModel } from "../../../../test/support/scripted-model.ts";
import { modelsFromEnv } from "../from-env.ts";
import { askFor } from "../structured.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
afterEach(() => server.reset());

const GOOD = answer({ ok: true });

function panel(provider, changes) {
  const models = modelsFromEnv(server.env(provider));
  const asked = changes.map((change, seat) => {
    const turns = [
      { role: "user", text: change, isShared: true },
      { role: "user", text: `Brief ${seat}.` },
    ];
    const question = { name: "check", system: "Check.", turns };
    return askFor(models.named(models.main.name), question, z.object({ ok: z.boolean() }));
  });
  return Promise.all(asked);
}

test.each(["anthropic", "bedrock"])(
  "%s: a panel waits until its first reply begins, and no longer",
  async (provider) => {
    let hasBegun = false;
    const cached = [];
    server.always(() => {
      cached.push(hasBegun);
      async function* streamed([first, ...rest]) {
        await sleep(50);
        hasBegun = true;
        yield first;
        await vi.waitUntil(() => cached.length === 3, { timeout: 60_000 });
        yield* rest;
      }
      return { ...GOOD, streamed };
    });
    expect(await panel(provider, ["Same.", "Same.", "Same."])).toMatchObject(
      Array(3).fill({ answer: { ok: true } }),
    );
    expect(cached).toEqual([false, true, true]);
  },
);

test.each([
  ["anthropic", ["One.", "Another."]],
  ["openai", ["Same.", "Same."]],
])("%s: requests for %j do not wait for each other", async (provider, changes) => {
  server.always(() => vi.waitUntil(() => server.requests.length === 2 && GOOD, { timeout: 60_000 }));
  expect(await panel(provider, changes)).toMatchObject(Array(2).fill({ answer: { ok: true } }));
});

test("the others go on when the first has failed", async () => {
  server.next(httpError(529, {}, ""), GOOD);
  expect(await panel("anthropic", ["Same.", "Same."])).toMatchObject([
    { failure: {} },
    { answer: { ok: true } },
  ]);
});
