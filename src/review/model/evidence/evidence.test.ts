import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { aChange } from "../../../../test/support/changes.ts";
import { PLANTED, reviewerOn, sourcesOf } from "../../../../test/support/model-review.ts";
import {
  answer,
  approval,
  httpError,
  objection,
  rawText,
  refutes,
  startScriptedModel,
  unsure,
} from "../../../../test/support/scripted-model.ts";
import { verdictOf } from "../../verdict.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const decisionOf = (result) => verdictOf({ category: "bugfix", ruleFindings: [], review: result }).decision;

const filler = (count) => Array.from({ length: count }, (_, index) => `step(${index});\n`).join("");
const BEFORE = `function pay(user) {\n  check(user);\n  const sum = total();\n  send(sum);\n}\n${filler(60)}`;
const AFTER = BEFORE.replace("  check(user);\n", "").replace("send(sum);", "send(sum, user);\n  log(sum);");
const CHANGE = aChange({ "src/widget.ts": [BEFORE, AFTER] });

async function findingOf(given, change = CHANGE, options = {}) {
  server.always(objection({ line: 40, ...given }));
  return (await review(change, options)).opinion.findings[0];
}

describe("the quote", () => {
  test.each([
    ["send(sum, user);", 3, 3],
    ["send( sum,user )", 3, 3],
    ["   3 +   send(sum, user);\n   4 +   log(sum);", 3, 4],
    ["+  send(sum, user);\r\n+  log(sum);\r\n", 3, 4],
    ["3:   send(sum, user);", 3, 3],
    ["```ts\nlog(sum);\n```", 4, 4],
    ["`log(sum)`", 4, 4],
    ["const sum = total();\n...\nlog(sum);", 2, 2],
    ["check(user);", 2, undefined],
    ["-  send(sum);\n+  send(sum, user);", 3, 3],
    ["step(5);", 11, undefined],
    ["step(50);", 56, undefined],
  ])("%j is at line %i, with an anchor up to %s", async (quote, line, endLine) => {
    const finding = await findingOf({ quote });
    expect([finding.line, finding.anchor?.endLine]).toEqual([line, endLine]);
  });

  test("of two like lines, the nearer is meant", async () => {
    const change = aChange({ "src/widget.ts": `go();\n${filler(9)}go();\n` });
    expect((await findingOf({ quote: "go();", line: 9 }, change)).line).toBe(11);
  });

  test.each([
    [{ line: 4 }, { line: 4, quote: "  log(sum);", anchor: { endLine: 4 } }],
    [{ line: 900 }, { path: "src/widget.ts", line: 1 }],
    [{ path: "" }, { path: "", line: 1 }],
    [
      { path: "widget.ts", quote: "log(sum);" },
      { path: "src/widget.ts", line: 4 },
    ],
  ])("%j is placed", async (given, expected) => {
    expect(await findingOf(given)).toMatchObject(expected);
  });

  test("may be in another file of the sources, but not in one that they do not list", async () => {
    const sources = sourcesOf({ "src/shop.ts": "\npay();\n" }, { ".env": "NAME=private\n" });
    const inSources = (given) => findingOf(given, CHANGE, { sources });
    expect(await inSources({ path: "src/shop.ts", quote: "pay()" })).toMatchObject({ line: 2 });
    expect(await inSources({ path: ".env", quote: "NAME=" })).toBeUndefined();
  });

  test("is not called missing from a file that could not be read", async () => {
    const sources = { ...sourcesOf({ "src/shop.ts": "" }), read: () => Promise.reject(new Error("down")) };
    const finding = await findingOf({ path: "src/shop.ts", quote: "pay()" }, CHANGE, { sources });
    expect(finding).toMatchObject({ path: "src/shop.ts", severity: "major" });
  });
});

describe("the suggestion", () => {
  const LOG = "  log(sum);";

  test.each([
    [LOG, "  log(sum, user);\n  done();\n", "  log(sum, user);\n  done();"],
    ["log(sum);", "log(user);", "  log(user);"],
    ["log(sum);", "log(user);\ndone();", undefined],
    ["log(sum)", "log(user)", undefined],
    [`   4 + ${LOG}`, "   4 +   log(user);", undefined],
    [LOG, LOG, undefined],
    [LOG, `  log("${PLANTED}");`, undefined],
    [LOG, '  log("[masked]");', undefined],
    [LOG, "  log(\u202Esum);", undefined],
    ["  check(user);", "  verify(user);", undefined],
    ["step(5);", "step(6);", undefined],
  ])("for %j, %j becomes %j", async (quote, suggestion, expected) => {
    expect((await findingOf({ quote, suggestion })).suggestion).toBe(expected);
  });

  test.each([
    [`use("${PLANTED}");`, 'use("[masked]");'],
    ['use("\u202E");', 'use("<U+202E>");'],
  ])("never replaces what the model was not shown, case %#", async (code, quote) => {
    const finding = await findingOf({ quote, suggestion: "use();" }, aChange({ "src/widget.ts": code }));
    expect([finding.quote, finding.suggestion]).toEqual([quote, undefined]);
  });
});

describe("dropping", () => {
  const outcomeOf = async (given) => {
    server.always(objection({ quote: "log(sum);", ...given }));
    const result = await review(CHANGE);
    return [decisionOf(result), ...result.dropped.map(({ reason }) => reason)];
  };

  test.each([
    ["quality", "approve"],
    ["security", "needs-human"],
    ["intent", "needs-human"],
  ])("a dropped %s blocker gives %s", async (aspect, decision) => {
    const blocker = { aspect, severity: "blocker" };
    expect(await outcomeOf({ ...blocker, quote: "eval(sum)" })).toEqual([
      decision,
      "Its quote is not in the file.",
    ]);
    expect(await outcomeOf({ ...blocker, path: "a.ts", quote: "" })).toEqual([
      decision,
      "There is no such file.",
    ]);
    expect(server.refutations.requests).toEqual([]);
    server.refutations.always(refutes("It is guarded."));
    expect(await outcomeOf(blocker)).toEqual([decision, "A second reading refuted it: It is guarded."]);
  });

  test.each([
    ["doubt", [unsure()]],
    ["a failed call", [httpError(401)]],
    ["silence", [answer({ rulings: [] })]],
    ["a refutation with no reason", [refutes(" ")]],
    ["a refutation that only a repair makes", [rawText("It stands."), refutes()]],
  ])("%s leaves a finding standing", async (_name, replies) => {
    server.refutations.next(...replies);
    expect(await outcomeOf({})).toEqual(["request-changes"]);
  });

  test("one call challenges all that blocks, and nits are capped", async () => {
    const findings = ["blocker", "major", "minor", "nit", "nit"].map((severity, index) => ({
      ...JSON.parse(objection().text).findings[0],
      severity,
      line: index + 1,
    }));
    server.always(approval({ findings }));
    const result = await review(CHANGE, { settings: { maxNits: 1 }, sources: sourcesOf({}) });
    const asked = server.refutations.requests.map(({ prompt, tools }) => [
      prompt.match(/^Claim /gm).length,
      tools.length,
    ]);
    expect(asked).toEqual([[2, 4]]);
    expect(result.opinion.findings).toHaveLength(4);
    expect(result.dropped).toMatchObject([
      { finding: { line: 5 }, reason: expect.stringContaining("maxNits") },
    ]);
  });
});
