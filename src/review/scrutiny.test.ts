import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../test/support/changes.ts";
import { approval, startScriptedModel } from "../../test/support/scripted-model.ts";
import { modelsFromEnv } from "../adapters/model/from-env.ts";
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
  ["a new function", EXPORT, ["general"]],
  ["a new module", MODULE, ["security", "quality", "architecture"]],
])("%s", (_name, files, panel) => {
  test.each(TITLES)("needs tests and has the same readers under the title %j", async (title) => {
    const { decision, findings, review } = await reviewUntested(files, title);
    expect(decision).toBe("request-changes");
    expect(findings).toContainEqual(expect.objectContaining({ source: "model:tests" }));
    expect(review.panel).toEqual(panel);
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

test.each([
  ["a new module", { "a.c": "put(row);\n".repeat(11) }, true],
  ["a stub", { "pkg/__init__.py": "from .a import b\n" }, false],
  ["a new test", { "a.test.ts": "check(row);\n".repeat(11) }, false],
])("%s calls the whole panel, or not", (_name, files, expected) => {
  expect(scrutinyOf(aChange(files).diff).needsPanel).toBe(expected);
});
