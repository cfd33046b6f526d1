import { expect, test } from "vitest";
import { aChange } from "../../test/support/changes.ts";
import { DEFAULT_POLICY } from "../policy/schema.ts";
import { labelsFor } from "./labels.ts";

const names = (diff, settings = {}) =>
  labelsFor("bugfix", diff, { ...DEFAULT_POLICY.labels, ...settings }).map(({ name }) => name);

test.each([
  [9, "XS"],
  [10, "S"],
  [50, "M"],
  [250, "L"],
  [999, "L"],
  [1000, "XL"],
])("%i lines beside a lock file are size %s", (lines, size) => {
  const { diff } = aChange({ "a.ts": "a\n".repeat(lines), "yarn.lock": "a\n".repeat(100) });
  expect(names(diff)).toEqual(["category:bugfix", `size:${size}`]);
});

test("a diff that the forge cut short is the largest size", () => {
  expect(names({ files: [], truncated: "too many files" })).toContain("size:XL");
});

test("paths earn their labels, under both names of a moved file", () => {
  const files = [{ path: "a.md", oldPath: ".github/workflows/a.yml", status: "renamed", hunks: [] }];
  expect(names({ files }, { category: false, size: false })).toEqual(["ci", "docs"]);
});
