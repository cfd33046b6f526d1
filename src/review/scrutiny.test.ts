import { afterAll, beforeEach, expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../test/support/changes.ts";
import { approval, startScriptedModel } from "../../test/support/scripted-model.ts";
import { modelsFromEnv } from "../model/from-env.ts";
import { DEFAULT_POLICY } from "../policy/schema.ts";
import { createMask } from "../text/secrets.ts";
import { reviewChange } from "./review.ts";
import { scrutinyOf } from "./scrutiny.ts";

const server = await startScriptedModel();
afterAll(() => server.stop());
beforeEach(() => server.reset());

function reviewUntested(files, title) {
  server.always(approval({ tests: "missing" }));
  const [models, mask] = [modelsFromEnv(server.env()), createMask([])];
  return reviewChange({
    change: aChange(files, { title }),
    guidance: NO_GUIDANCE,
    policy: DEFAULT_POLICY,
    models,
    mask,
  });
}

const grown = (path, code) => ({ [path]: ["\n", `\n${code}\n`] });
const EXPORT = grown("src/report.ts", "export function toCsv(rows) {}");
const TWEAK = { "src/report.ts": ["rows(1);\n", "rows(2);\n"] };

test.each(["feat: CSV", "chore: CSV", "fix: CSV", "docs: CSV", "build(deps): CSV", "Restyle it", ""])(
  "a new function titled %j needs tests, and gets the whole panel",
  async (title) => {
    const { decision, findings, review } = await reviewUntested(EXPORT, title);
    expect(decision).toBe("request-changes");
    expect(findings).toContainEqual(expect.objectContaining({ source: "model:tests" }));
    expect(review.panel).toEqual(["security", "quality", "architecture"]);
  },
);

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

test.each([
  [grown("a.ts", "export const toCsv = (rows) => rows;"), true],
  [grown("a.js", "exports.toCsv = function (rows) {};"), true],
  [grown("a.py", "    def to_csv(self):"), true],
  [grown("a.go", "func (r Report) CSV() string {"), true],
  [grown("a.rs", "    pub fn to_csv(&self) {"), true],
  [grown("A.java", "  public String toCsv() {"), true],
  [{ "a.c": "put(row);\n".repeat(11) }, true],
  [grown("a.ts", "export const width = 2;"), false],
  [grown("a.test.ts", "function aRow() {}"), false],
  [{ "a.py": ["def a(x):\n", "def a(x, y):\n"] }, false],
])("%j calls the whole panel, though it is titled a fix: %s", (files, expected) => {
  expect(scrutinyOf(aChange(files, { title: "fix: totals" })).needsPanel).toBe(expected);
});

test.each([
  ["chore: add CSV export", "", true],
  ["fix(report): support CSV", "", true],
  ["refactor: stop SQL injection", "", true],
  ["chore: tidy", "Adds CSV export.", true],
  ["fix: totals", "They were off by one.", false],
])("the title %j and the description %j call the whole panel: %s", (title, description, expected) => {
  expect(scrutinyOf(aChange(TWEAK, { title, description })).needsPanel).toBe(expected);
});
