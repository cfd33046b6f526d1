import { expect, test } from "vitest";
import { labelsFromLabeler } from "./labeler.ts";

const files = (kind, globs) => ({ "changed-files": [{ [kind]: globs }] });
const anyFile = (globs) => files("any-glob-to-any-file", globs);

test.each([
  ["v4: one glob", "docs/**", ["docs/**"]],
  ["v4: a list", ["a/**", "b/**"], ["a/**", "b/**"]],
  ["v4: any of one glob", [{ any: ["a/**"] }, "b/**"], ["a/**", "b/**"]],
  ["v4: an exception", [{ any: ["a/**", "!a/x"] }], undefined, /not carried over.*hold together/],
  ["v4: all files", ["b/**", { all: ["a/**"] }], ["b/**"], /only partly.*`all`/],
  ["v4: any and all", [{ any: ["a/**"], all: ["!a/x"] }], undefined, /hold together/],
  ["v5: one glob", [anyFile("a/**")], ["a/**"]],
  ["v5: a map for a list", [{ "changed-files": { "any-glob-to-any-file": ["a", "b"] } }], ["a", "b"]],
  ["v5: inside any", [{ any: [anyFile("a"), anyFile("b")] }], ["a", "b"]],
  ["v5: all of one condition", [{ all: [anyFile(["a", "b"])] }], ["a", "b"]],
  ["v5: a branch or a file", [{ "head-branch": ["^docs"] }, anyFile("a")], ["a"], /only partly.*head-branch/],
  ["v5: a branch and a file", [{ all: [{ "base-branch": "main" }, anyFile("a")] }], undefined, /together/],
  ["v5: two blocks", [{ any: [anyFile("a")] }, { all: [anyFile("b")] }], undefined, /together/],
  [
    "v5: an exception",
    [files("all-globs-to-any-file", ["a/**", "!a/x"])],
    undefined,
    /all-globs-to-any-file/,
  ],
  ["v5: all files", [files("any-glob-to-all-files", "a")], undefined, /any-glob-to-all-files/],
  ["an issue labeler's pattern", ["/\\[x\\] bug/i"], undefined, /not a glob/],
  ["a lone negation", [anyFile("!a/**")], ["!a/**"]],
  ["a negation beside a glob", [anyFile(["a/b/**", "!a/**"])], ["a/b/**"], /only partly.*negation/],
  ["what a policy would refuse", ["a/**", "b\\c"], ["a/**"], /only partly.*not a glob/],
  ["no rule", [], undefined, /empty rule/],
  ["a number", 5, undefined, /not a glob/],
])("%s", (_name, rules, globs, note = undefined) => {
  expect(labelsFromLabeler(JSON.stringify({ label: rules }))).toEqual({
    paths: globs ? { label: globs } : {},
    notes: note ? [expect.stringMatching(note)] : [],
  });
});

test("anchors are followed", () => {
  const text = "src: &src\n  - src/**\nfront:\n  - *src\n  - web/**\n";
  expect(labelsFromLabeler(text).paths).toEqual({ src: ["src/**"], front: ["src/**", "web/**"] });
});

test.each(["a: [", "- a", "a: *unknown"])("%j carries nothing over, and says so", (text) => {
  expect(labelsFromLabeler(text)).toEqual({ paths: {}, notes: [expect.stringContaining("not a YAML map")] });
});

test.each([
  "version: v1\nlabels:\n  - label: docs\n    files: [docs/.*]\n",
  "enable:\n  prs: true\nlabels:\n  bug: {}\n",
])("another labeler's %j is not taken for labels", (text) =>
  expect(labelsFromLabeler(text)).toEqual({ paths: {}, notes: [expect.stringContaining("another")] }),
);
