import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { A_PNG, aChange } from "../../../test/support/changes.ts";
import { PLANTED, reviewerOn } from "../../../test/support/model-review.ts";
import {
  approval,
  httpError,
  objection,
  outOfScope,
  rawText,
  refusal,
  startScriptedModel,
} from "../../../test/support/scripted-model.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const SMALL = aChange({ "src/widget.ts": "export {};\n" });
const guidance = { scope: "Only widgets." };
const paths = (files) => files.map(({ path }) => path);

describe("the answer", () => {
  test("an approval is complete and has no findings", async () => {
    expect(await review(SMALL)).toMatchObject({
      model: "openai-compatible/scripted",
      opinion: { scope: "in-scope", malicious: false, tests: "adequate", findings: [] },
      unread: [],
      leftOut: [],
      failure: null,
      usage: { calls: 1 },
    });
  });

  test.each([
    [{ aspect: "security" }, { path: "src/widget.ts", source: "model:security", severity: "major" }],
    [{ path: "b/src/widget.ts" }, { path: "src/widget.ts" }],
    [{ line: -4 }, { path: "src/widget.ts", line: 1 }],
    [{ quote: undefined, suggestion: null }, { quote: "export {};" }],
    [{ message: " " }, { message: "The model gave no reason." }],
  ])("a finding with %j is kept", async (given, kept) => {
    server.always(objection(given));
    expect((await review(SMALL)).opinion.findings).toMatchObject([{ ...kept, id: expect.any(String) }]);
  });

  test("every string is masked and bounded", async () => {
    const long = `${PLANTED} ${"x".repeat(50_000)}`;
    const finding = { path: long, line: 1, severity: "nit", aspect: "quality", message: long };
    server.always(approval({ summary: long, scopeReason: long, malicious: true, findings: [finding] }));
    const result = JSON.stringify(await review(SMALL));
    expect(result).not.toContain(PLANTED);
    expect(result.length).toBeLessThan(6000);
  });

  test("malice always comes with a blocker", async () => {
    server.always(approval({ malicious: true }));
    const { findings } = (await review(SMALL)).opinion;
    expect(findings).toMatchObject([{ source: "model:intent", severity: "blocker" }]);
  });

  test.each([
    ["Only widgets.", "out-of-scope"],
    [undefined, "in-scope"],
    [" <!-- to do -->\n", "in-scope"],
  ])("with the scope file %j, out of scope is %s", async (scope, expected) => {
    server.always(outOfScope());
    expect((await review(SMALL, { guidance: { scope } })).opinion.scope).toBe(expected);
  });

  test.each([
    objection({ line: "one" }),
    objection({ severity: "critical" }),
    rawText(`Here it is: ${objection().text}`),
    approval({ malicious: true, summary: null }),
    approval({ scope: "out_of_scope" }),
    approval({ tests: "missing", findings: null }),
  ])("a repair cannot turn an objection into an approval, case %#", async (first) => {
    server.next(first, approval());
    expect(await review(SMALL)).toMatchObject({ opinion: null, failure: { kind: "malformed" } });
  });

  test.each([
    [objection({ line: "one" }), objection(), 1],
    [approval({ summary: null }), approval(), 0],
    [rawText("Looks fine."), approval(), 0],
  ])("a faithful repair counts, case %#", async (first, second, count) => {
    server.next(first, second);
    expect((await review(SMALL)).opinion.findings).toHaveLength(count);
  });
});

describe("what is read", () => {
  test.each([
    [{ path: "web/yarn.lock" }, "read"],
    [{ path: "yarn.lock", withheld: "too large" }, "unread"],
    [{ path: "yarn.lock", kind: "binary" }, "unread"],
    [{ path: "yarn.lock", kind: "symlink" }, "unread"],
    [{ path: "logo.PNG", kind: "binary", bytes: A_PNG }, "leftOut"],
    [{ path: "logo.png", kind: "binary" }, "unread"],
    [{ path: "script.png" }, "read"],
    [{ path: "dist/a.js" }, "leftOut"],
    [{ path: "dist/a.js", oldPath: "dist/b.js", status: "renamed" }, "leftOut"],
    [{ path: "dist/a.js", oldPath: "src/a.js", status: "renamed" }, "read"],
    [{ path: "src/a.js", oldPath: "dist/a.js", status: "renamed" }, "unread"],
    [{ path: "a.bin", kind: "binary" }, "unread"],
    [{ path: "a.bin", kind: "binary", status: "deleted" }, "read"],
    [{ path: "a.bin", kind: "binary", oldBlob: "abc", newBlob: "abc" }, "read"],
    [{ path: "a.ts", withheld: "too large" }, "unread"],
  ])("%j is %s, and the model is told of it", async (given, expected) => {
    const files = [{ status: "modified", kind: "text", hunks: [], ...given }];
    const result = await review(aChange({}, { diff: { files } }), { settings: { ignore: ["dist/**"] } });
    expect(paths(result.leftOut)).toEqual(expected === "leftOut" ? [given.path] : []);
    expect(paths(result.unread)).toEqual(expected === "unread" ? [given.path] : []);
    expect(server.requests).toHaveLength(result.panel.length);
    expect(server.requests[0].prompt).toContain(`- ${given.path} (`);
    expect(server.requests[0].prompt.includes(`=== ${given.path}`)).toBe(expected === "read");
  });

  test("files that were never listed are unread", async () => {
    const { unread } = await review({ ...SMALL, diff: { ...SMALL.diff, truncated: "the forge's cap" } });
    expect(unread).toEqual([{ path: "", reason: "the forge's cap" }]);
  });

  test("a diff of which nothing is known costs no call", async () => {
    const result = await review({ ...SMALL, diff: { files: [], truncated: "too large" } });
    expect(result).toMatchObject({ opinion: null, unread: [{ reason: "too large" }], usage: { calls: 0 } });
  });
});

describe("in parts", () => {
  const text = "a line of code\n".repeat(60);
  const THREE = aChange({ a: text, b: text, c: text });
  const inParts = (settings = {}) =>
    review(THREE, { guidance, category: "docs", settings: { partSize: 2000, ...settings } });
  const inA = (finding = {}) => objection({ path: "a", ...finding });

  test("each part knows every file, and the worst opinion wins", async () => {
    server.next(inA({ severity: "nit" }), approval({ tests: "missing", scope: "needs-deep-review" }));
    server.always(inA());
    expect(await inParts()).toMatchObject({
      opinion: { tests: "missing", scope: "needs-deep-review", findings: [{ severity: "major" }] },
      unread: [],
      usage: { calls: 4, inputTokens: 4000 },
    });
    for (const { prompt } of server.requests)
      expect(prompt).toContain("- a (added)\n- b (added)\n- c (added)");
  });

  test("out of scope takes every part's word", async () => {
    server.next(approval());
    server.always(outOfScope());
    expect((await inParts()).opinion).toMatchObject({
      scope: "needs-deep-review",
      findings: [{ source: "model:scope", severity: "major", needsPerson: true }],
    });
    expect((await inParts()).opinion).toMatchObject({ scope: "out-of-scope", findings: [] });
  });

  test.each([
    [refusal(), "refused", ["b"], 3],
    [httpError(429), "rate-limited", ["b", "c"], 2],
    [httpError(401), "rejected", ["b", "c"], 2],
  ])("a failed part is unread, and earlier findings stand, case %#", async (reply, kind, unread, calls) => {
    server.next(inA({ severity: "minor" }), reply);
    const result = await inParts();
    expect(result).toMatchObject({ failure: { kind }, usage: { calls } });
    expect(result.opinion.findings).toHaveLength(1);
    expect(paths(result.unread)).toEqual(unread);
  });

  test("parts past the limit are unread", async () => {
    expect(await inParts({ maxParts: 2 })).toMatchObject({
      unread: [{ path: "c", reason: expect.stringContaining("review.maxParts") }],
      failure: null,
      usage: { calls: 2 },
    });
  });

  test("3,000 files and a 2 MB line give bounded requests", async () => {
    const small = Array.from({ length: 3000 }, (_, index) => [`src/${index}.ts`, "export {};\n"]);
    const result = await review(aChange({ ...Object.fromEntries(small), huge: "ab ".repeat(700_000) }));
    expect(paths(result.unread)).toEqual(["huge"]);
    expect(server.requests).toHaveLength(8 * result.panel.length);
    for (const { prompt } of server.requests) expect(prompt.length).toBeLessThan(145_000);
  });

  test("long names and headings still fit in the smallest part", async () => {
    const name = "\u202E".repeat(4000);
    const change = aChange({ [name]: "x ".repeat(1500) });
    Object.assign(change.diff.files[0], { status: "renamed", oldPath: name, kind: "symlink" });
    change.diff.files[0].hunks[0].heading = name;
    expect((await review(change, { settings: { partSize: 2000 } })).unread).toEqual([]);
  });
});
