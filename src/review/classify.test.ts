import { expect, test } from "vitest";
import { aChange } from "../../test/support/changes.ts";
import { classify } from "./classify.ts";

const SOURCE = { "src/a.ts": ["a\n", "b\n"] };
const manifest = (before, after) => ({ "package.json": [`${before}\n`, `${after}\n`] });

test.each([
  ["Add logout", "feature"],
  ["Redesign, add a prefix", "aesthetic"],
  ["Add dark mode", "aesthetic"],
  ["Add a crash reporter", "feature"],
  ["Add a --color flag", "feature"],
  ["Stop the crash when adding a row", "bugfix"],
  ["Fix the icon", "bugfix"],
  ["Handle an empty list", "bugfix"],
  ["Update the debugger's fixtures", "other"],
  ["Add tests for the crash", "other"],
  ["Use dependency injection", "other"],
  ["Prevent SQL injection", "security"],
  ["Patch CVE-2024-1234", "security"],
  ["feat(ui)!: fix the theme", "feature"],
  ["[WIP] FIX: totals", "bugfix"],
  ["ABC-12: feat: totals", "feature"],
  ["fix(security): escape names", "security"],
  ["fix: XSS in names", "security"],
  ["refactor: add a helper", "other"],
  ["parser: fix quoting", "bugfix"],
  ["fix/login", "bugfix"],
  ["docs: explain", "other"],
  ["chore(deps): bump", "other"],
  ["", "other"],
])("%j on source code is %s", (title, category) => {
  expect(classify(aChange(SOURCE, { title }))).toBe(category);
});

test.each([
  ["This fixes a crash.", "bugfix"],
  ["<!-- Describe the bug -->\n## Security\n- [ ] Bug fix\nAdds export.", "feature"],
  ["Adds a check.\r\n- [X] Bug fix (adds nothing)\r\n- [ ] New feature", "bugfix"],
  ["- [x] I have added tests that prove my fix works", "other"],
  ["Fixes #12", "other"],
  ["```\ncrash\n```", "other"],
])("the description %j makes it %s", (description, category) => {
  expect(classify(aChange(SOURCE, { title: "Totals", description }))).toBe(category);
});

test("the title outranks the description", () => {
  expect(classify(aChange(SOURCE, { title: "Add export", description: "Fix a crash" }))).toBe("feature");
});

test.each([
  ["prose and pictures", "Fix a typo", { "README.md": "a", "img/a.png": "b" }, "docs"],
  ["code in the docs folder", "", { "docs/conf.py": ["a", "b"] }, "other"],
  ["style sheets", "Add margins", { "a.scss": "a" }, "aesthetic"],
  ["a fix in a style sheet", "Fix the hidden button", { "a.css": "a" }, "bugfix"],
  ["a bump", "", { ...manifest('"a": "^1.2.0"', '"a": "^2.0.0-rc.1"'), "yarn.lock": "a" }, "dependency"],
  ["a lock file", "", { "Cargo.lock": "a" }, "dependency"],
  ["a new dependency", "build(deps): add b", manifest("", '"b": "1.0.0"'), "dependency"],
  ["a script", "", manifest('"test": "a"', '"test": "b"'), "other"],
  ["a release", "", manifest('"version": "1.0.0"', '"version": "1.1.0"'), "other"],
  ["a new source file", "", { "src/new.ts": "a" }, "feature"],
  ["a new test", "", { "src/new.test.ts": "a" }, "other"],
  ["nothing", "", {}, "other"],
])("%s", (_name, title, files, category) => {
  expect(classify(aChange(files, { title }))).toBe(category);
});

test("renaming code to prose is not docs", () => {
  const files = [{ path: "a.md", oldPath: "a.ts", status: "renamed", kind: "text", hunks: [] }];
  expect(classify({ title: "", description: undefined, diff: { files } })).toBe("other");
});
