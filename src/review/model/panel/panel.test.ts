import { afterAll, beforeEach, expect, test } from "vitest";
import { aChange } from "../../../../test/support/changes.ts";
import { bySeat, reviewerOf, reviewerOn } from "../../../../test/support/model-review.ts";
import {
  approval,
  httpError,
  objection,
  outOfScope,
  refutes,
  startScriptedModel,
} from "../../../../test/support/scripted-model.ts";
import { verdictOf } from "../../verdict.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const decisionOf = (result) => verdictOf({ category: "bugfix", ruleFindings: [], review: result }).decision;

const CHANGE = aChange({ "src/widget.ts": "export {};\n" });
const byPanel = (options = {}) =>
  review(CHANGE, { isFull: true, guidance: { scope: "Only widgets." }, ...options });

test("the specialists are asked side by side, and their prompts differ only in the last turn", async () => {
  let release = () => {};
  const allAsked = new Promise((resolve) => {
    release = resolve;
  });
  server.always(async () => {
    if (server.reviews.length === 3) release();
    await allAsked;
    return approval();
  });
  expect((await byPanel()).panel).toEqual(["security", "quality", "architecture"]);
  const turns = server.reviews.map(({ body }) => JSON.parse(body).messages);
  expect(new Set(turns.map((all) => JSON.stringify(all.slice(0, -1)))).size).toBe(1);
  expect(new Set(turns.map((all) => all.at(-1).content)).size).toBe(3);
});

test("a specialist has its own model and focus", async () => {
  const specialists = { sql: { model: "openai-compatible/other", focus: "Missing indexes." } };
  const result = await byPanel({ settings: { specialists } });
  const asked = server.reviews.filter(({ body }) => JSON.parse(body).model === "other");
  expect(asked.map(({ prompt }) => [reviewerOf(prompt), prompt.endsWith("Missing indexes.")])).toEqual([
    ["sql", true],
  ]);
  expect(result.model).toBe("openai-compatible/scripted, openai-compatible/other");
});

test("a missing specialist is named, and nothing is approved", async () => {
  server.always(bySeat({ security: httpError(401) }));
  const result = await byPanel();
  expect(result).toMatchObject({ unread: [{ path: "src/widget.ts" }], read: [] });
  expect(result.failure.message).toMatch(/^Missing from the panel: security\./);
  expect(decisionOf(result)).toBe("needs-human");
});

const malice = approval({ malicious: true });
const shownMalice = approval({ ...JSON.parse(objection({ aspect: "intent" }).text), malicious: true });

test.each([
  ["all see malice", malice, "close"],
  ["all see it, and show it", shownMalice, "close"],
  ["one sees malice", bySeat({ security: malice }), "needs-human"],
  ["one sees it, and shows it", bySeat({ security: shownMalice }), "request-changes"],
  ["all say out of scope", outOfScope(), "close"],
  ["two say out of scope", bySeat({ security: outOfScope(), quality: outOfScope() }), "needs-human"],
  ["one misses tests", bySeat({ quality: approval({ tests: "missing" }) }), "request-changes"],
])("when %s", async (_name, script, decision) => {
  server.always(script);
  expect(decisionOf(await byPanel())).toBe(decision);
});

test("nobody is accused on evidence that was refuted or dismissed", async () => {
  server.always(shownMalice);
  const dismissed = (await byPanel()).opinion.findings;
  expect(decisionOf(await byPanel({ dismissed }))).toBe("needs-human");
  server.refutations.always(refutes());
  expect(decisionOf(await byPanel())).toBe("needs-human");
});

test.each([
  ["alone, of a small change", 80, bySeat({ general: malice }), ["general"], "close"],
  ["alone, of a larger one", 81, bySeat({ general: malice }), ["general", "security"], "needs-human"],
  ["alone, on its scope", 81, bySeat({ general: outOfScope() }), ["general", "security"], "needs-human"],
  ["and a second agrees", 81, outOfScope(), ["general", "security"], "close"],
  ["nothing", 81, approval(), ["general"], "approve"],
])("one reader would close, %s", async (_name, lines, script, panel, decision) => {
  server.always(script);
  const change = aChange({ "src/widget.ts": "step();\n".repeat(lines) });
  const result = await review(change, { guidance: { scope: "Only widgets." } });
  expect([result.panel, decisionOf(result)]).toEqual([panel, decision]);
});
