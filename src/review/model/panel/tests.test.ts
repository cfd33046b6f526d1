import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../../../test/support/changes.ts";
import { reviewerOn } from "../../../../test/support/model-review.ts";
import { approval, objection, startScriptedModel } from "../../../../test/support/scripted-model.ts";
import { modelsFromEnv } from "../../../adapters/model/from-env.ts";
import { DEFAULT_POLICY } from "../../../policy/schema.ts";
import { createMask } from "../../../text/secrets.ts";
import { sixParts } from "../../markdown.ts";
import { reviewChange } from "../../review.ts";
import { verdictOf } from "../../verdict.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
beforeEach(() => server.reset());

function reviewUntested(files, title, reply = approval({ tests: "missing" })) {
  server.always(reply);
  const [models, mask] = [modelsFromEnv(server.env()), createMask([])];
  return reviewChange({
    change: aChange(files, { title }),
    guidance: NO_GUIDANCE,
    policy: DEFAULT_POLICY,
    models,
    mask,
  });
}

const EXPORT = { "src/report.ts": ["\n", "\nexport function toCsv(rows) {}\n"] };
const TWEAK = { "src/report.ts": ["rows(1);\n", "rows(2);\n"] };
const MODULE = { "src/csv.ts": "write(row);\n".repeat(11) };
const TITLES = [
  "feat: add CSV",
  "chore: add CSV",
  "fix: CSV",
  "security: CSV",
  "docs: CSV",
  "Restyle it",
  "",
];

describe.each([
  ["a new function", EXPORT],
  ["a new module", MODULE],
])("%s", (_name, files) => {
  test.each(TITLES)("needs tests and has the same readers under the title %j", async (title) => {
    const { decision, findings, review } = await reviewUntested(files, title);
    expect(decision).toBe("request-changes");
    expect(findings).toContainEqual(expect.objectContaining({ source: "model:tests" }));
    expect(review.panel).toEqual(["general"]);
  });
});

test("a title does not make a shell script a dependency update", async () => {
  expect((await reviewUntested({ "run.sh": "go\n" }, "deps: bump")).decision).toBe("request-changes");
});

test.each([
  ["docs", { "README.md": "a\n" }],
  ["a style sheet", { "a.css": "a {}\n" }],
  ["a bump", { "package.json": ['"a": "1.2.0"\n', '"a": "1.3.0"\n'] }],
])("%s needs no tests", async (_name, files) => {
  expect((await reviewUntested(files, "feat: more")).decision).toBe("approve");
});

test("the model is not told what kind of change the title claims", async () => {
  await reviewUntested(TWEAK, "chore: tidy");
  expect(server.requests[0].prompt).not.toMatch(/category/i);
});

const WANTED = "Nothing tests an empty list. Add a case to test/report.test.ts.";
const lacking = (finding = {}) =>
  approval({
    ...JSON.parse(objection({ path: "src/report.ts", aspect: "tests", message: WANTED, ...finding }).text),
    tests: "missing",
  });
const byModel = ({ findings }) => findings.filter(({ source }) => source === "model:tests");

test.each(["major", "minor"])(
  "the %s finding that names a missing test is the only objection",
  async (severity) => {
    const verdict = await reviewUntested(TWEAK, "", lacking({ severity }));
    expect(byModel(verdict)).toMatchObject([{ path: "src/report.ts", severity: "major", message: WANTED }]);
    expect(server.refutations.requests).toEqual([]);
  },
);

test("a model that names none still points to a file and to what it does", async () => {
  const verdict = await reviewUntested({ "NOTES.md": "a\n", ...TWEAK }, "");
  expect(byModel(verdict)).toMatchObject([
    { path: "src/report.ts", severity: "major", message: expect.stringContaining("does what it says") },
  ]);
});

test.each([
  ["a test file that is not there", { path: "test/report.test.ts" }],
  ["a misquote", { quote: "columns(2);" }],
  ["no file", { path: "" }],
])("a missing test that is named on %s keeps its words", async (_name, finding) => {
  const verdict = await reviewUntested({ "NOTES.md": "a\n", ...TWEAK }, "", lacking(finding));
  expect(byModel(verdict)).toMatchObject([{ path: "src/report.ts", severity: "major", message: WANTED }]);
});

test("docs are not held for a test that the model names", async () => {
  const verdict = await reviewUntested({ "README.md": "a\n" }, "", lacking({ path: "README.md" }));
  expect(verdict.decision).toBe("approve");
});

test("a test may be impractical, and the review says why", async () => {
  const reply = approval({ tests: "impractical", testsReason: "It takes a race." });
  const verdict = await reviewUntested(TWEAK, "fix: rows", reply);
  expect([verdict.decision, verdict.findings]).toEqual(["approve", []]);
  expect(sixParts("approve", verdict)).toContain("not needed, as a test is impractical: It takes a race.");
});

describe("after a review that missed a test", () => {
  const review = reviewerOn(server);
  const decisionOf = (result) => verdictOf({ category: "bugfix", ruleFindings: [], review: result }).decision;

  test.each([
    ["a push that adds it", approval(), true, "approve"],
    ["a push that does not", lacking(), true, "request-changes"],
    ["a push after which it is impractical", approval({ tests: "impractical" }), true, "approve"],
    ["a push after which it is not needed", approval({ tests: "not-needed" }), true, "approve"],
    ["asking again", approval(), false, "request-changes"],
  ])("%s", async (_name, reply, codeChanged, decision) => {
    server.next(lacking(), reply);
    const earlier = { review: await review(aChange(TWEAK)), mayReuse: true, codeChanged };
    const pushed = aChange({ ...TWEAK, ...(codeChanged && { "test/report.test.ts": "check();\n" }) });
    expect(decisionOf(await review(pushed, { earlier }))).toBe(decision);
  });

  test("a dismissal does not bring it back in other words", async () => {
    server.always(lacking());
    const dismissed = (await review(aChange(TWEAK))).opinion.findings;
    expect(decisionOf(await review(aChange(TWEAK), { dismissed }))).toBe("approve");
  });

  test("nor does asking again, when the model leaves the dismissed finding alone", async () => {
    server.next(lacking());
    server.always(approval({ tests: "missing" }));
    let last = await review(aChange(TWEAK));
    const dismissed = last.opinion.findings;
    for (const _time of [1, 2]) {
      last = await review(aChange(TWEAK), { dismissed, earlier: { review: last, codeChanged: false } });
      expect(decisionOf(last)).toBe("approve");
    }
  });

  test("a test that was weakened outside a test file is not mended by adequate ones", async () => {
    server.next(objection({ path: "src/report.ts", aspect: "tests" }), approval());
    const earlier = { review: await review(aChange(TWEAK)), mayReuse: true, codeChanged: true };
    expect(decisionOf(await review(aChange({ ...TWEAK, "a.md": "a\n" }), { earlier }))).toBe(
      "request-changes",
    );
  });
});
