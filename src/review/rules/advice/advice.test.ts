import { expect, test } from "vitest";
import { aPatch, NO_GUIDANCE } from "../../../../test/support/changes.ts";
import { hitsOf, linesHit } from "../../../../test/support/rule-hits.ts";
import { emptyTemplate } from "./empty-template.ts";
import { missingTests } from "./missing-tests.ts";
import { weakenedTests } from "./weakened-tests.ts";

test.each([
  ["two source files", { "a.ts": "a()", "b.py": "b()" }, 1],
  ["source and a test", { "a.ts": "a()", "a.test.ts": "b()" }, 0],
  ["source and a deleted test", { "a.ts": "a()", "a.test.ts": ["b()", null] }, 1],
  ["a comment", { "a.ts": ["a()\n", "// Why.\na()\n"] }, 0],
  ["docs", { "README.md": "Hello" }, 0],
  ["Rust with its own test", { "a.rs": "fn a() {}\n#[test]\nfn b() {}" }, 0],
])("missing-tests: %s", async (_name, edits, count) => {
  expect(await hitsOf(missingTests, aPatch(edits))).toHaveLength(count);
});

const [ONE, TWO] = ['test("one", f);\n', 'test("two", f);\n'];

test("weakened-tests names the old line of the test that is gone, not of one that moved", async () => {
  const change = aPatch({ "a.test.ts": [`${ONE}${TWO}end();\n`, "end();\n"], "b.test.ts": ONE });
  expect(await hitsOf(weakenedTests, change)).toMatchObject([{ path: "a.test.ts", oldLine: 2 }]);
});

test.each([
  ["a removed test", { "a.test.ts": [ONE + TWO, ONE] }, [1]],
  ["a deleted file", { "test_a.py": ["\ndef test_a():\n  pass\n", null] }, [2]],
  ["a skipped test", { "a.test.ts": [ONE + TWO, ONE + TWO.replace("test", "test.skip")] }, [2]],
  ["a focused test", { "a.test.ts": [ONE, ONE.replace("test", "it.only")] }, [1]],
  ["a skip in Python", { "test_a.py": "@pytest.mark.skip\n" }, [1]],
  ["a skip in Go", { "a_test.go": '\tt.Skip("later")\n' }, [1]],
  ["a skip in Java", { "FooTest.java": "  @Disabled\n" }, [1]],
  ["a moved test", { "a.test.ts": [ONE + TWO, ONE], "b.test.ts": TWO }, []],
  ["a renamed test", { "a.test.ts": [ONE, TWO] }, []],
])("weakened-tests: %s", async (_name, edits, lines) => {
  expect(await linesHit(weakenedTests, aPatch(edits))).toEqual(lines);
});

const TEMPLATE = "## Why\n<!-- Explain -->\n\n- [ ] Tested\n";

test.each([
  [TEMPLATE, TEMPLATE.replaceAll("\n", "\r\n"), 1],
  [TEMPLATE, "## Why\n", 1],
  [TEMPLATE, "", 1],
  [TEMPLATE, `${TEMPLATE}It crashed.`, 0],
  [TEMPLATE, undefined, 0],
  [undefined, "", 0],
])("empty-template: %j filled in as %j", async (pullTemplate, description, count) => {
  const hits = await hitsOf(emptyTemplate, aPatch({}, { description }), { ...NO_GUIDANCE, pullTemplate });
  expect(hits).toHaveLength(count);
});
