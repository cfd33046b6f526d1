import { describe, expect, test } from "vitest";
import { lineFault, ownedPaths } from "./code-owners.ts";

const owners = (text, dialect, path) => ownedPaths(text, dialect, [path]).map((group) => group.owners);

describe("on GitHub", () => {
  test.each([
    ["*", ["a", "a/b/.c", "a\nb/c"], []],
    ["**", ["a", "a/b"], []],
    ["*.js", ["a.js", "src/.b.js", "lib.js/c"], ["a.jsx", "a.JS", "ajs"]],
    ["/build/logs/", ["build/logs/a", "build/logs/a/b"], ["x/build/logs/a", "build/logs", "build/logs2/a"]],
    ["docs/*", ["docs/a.md"], ["docs/a/b.md", "x/docs/a.md"]],
    ["/*", ["a"], ["a/b"]],
    ["apps/", ["apps/a", "x/apps/a/b"], ["apps", "myapps/a"]],
    ["**/logs", ["logs/a", "a/b/logs/c/d", "logs"], ["catalogs/a"]],
    ["/apps/github", ["apps/github", "apps/github/a/b"], ["apps/github2"]],
    ["a/**/b", ["a/b", "a/x/y/b/c"], ["a/xb", "x/a/b"]],
    ["a/**", ["a/b", "a/b/c"], ["a", "x/a/b"]],
    ["a?c", ["abc", "a😀c"], ["a/c", "ac"]],
    ["my\\ docs/", ["my docs/a"], ["my/a"]],
    ["app/[id]/", ["app/[id]/a"], ["app/i/a"]],
    ["a\\*(b)+", ["a*(b)+"], ["ax(b)+", "a*b"]],
    ["c#/", ["c#/a"], ["c/a"]],
  ])("%s", (pattern, owned, free) => {
    expect(ownedPaths(`${pattern} @a`, "github", [...owned, ...free])).toEqual([
      { owners: ["a"], paths: owned },
    ]);
  });

  test.each([
    ["the last match wins", "* @a\n*.js @b", [["b"]]],
    ["no owners frees the path", "* @a\n*.js # nobody", []],
    ["comments name nobody", "*.js @a #not @b\n# *.js @c", [["a"]]],
    ["names are normalised", "*.js\t@Org/Team Dev@Example.com @B @b", [["b", "dev@example.com", "org/team"]]],
    ["a mark and CRLF change nothing", "\uFEFF*.js @a\r\n\r\n", [["a"]]],
    ["negation frees nothing", "* @a\n!x.js", [["a"]]],
    ["a line with a bad owner frees nothing, and adds its owner", "* @a\n*.js b", [["b"], ["a"]]],
    ["a later line overrules it", "*.js b\n* @a", [["a"]]],
    ["commas part owners", "*.js @a, @b", [["a", "b"]]],
    ["a no-break space parts words", "*.js\u00a0@a", [["a"]]],
  ])("%s", (_name, text, expected) => expect(owners(text, "github", "x.js")).toEqual(expected));

  test("paths with the same owners share a group", () => {
    expect(ownedPaths("a @x @y\nb @Y @x\nc @x", "github", ["a", "c", "b", "a", "d"])).toEqual([
      { owners: ["x", "y"], paths: ["a", "b"] },
      { owners: ["x"], paths: ["c"] },
    ]);
  });
});

describe("on Gitea", () => {
  test.each([
    [".*\\\\.go @a # @b", "src/x.go", [["a"]]],
    [".*\\\\.go @a", "src/xgo", []],
    ["src @a", "src/x.go", [["a"]]],
    ["src @a", "lib/src/x.go", []],
    ["/src/ @a", "src/a/x.go", [["a"]]],
    ["src/* @a", "src/x.go", [["a"]]],
    ["src/*.go @a", "src/x.go", [["a"]]],
    ["*.go @a", "src/x.go", [["a"]]],
    ["app/(admin)/ @a", "app/(admin)/x.go", [["a"]]],
    ["src/ @a", "README", []],
    ["src/.* @a\n.*go @org/B\nsrc/x.go", "src/x.go", [["a"], ["org/b"]]],
    ["!src/.* @a", "src/x.go", []],
    ["!src/.* @a", "README", [["a"]]],
    ["/src/.* @a", "src/x.go", [["a"]]],
    ["a\\ b\\#c @a", "a b#c", [["a"]]],
    ["(?i)[[:alpha:]]+X @a", "abx", [["a"]]],
    ["src/.* @a", "src/a\nb", [["a"]]],
    ["src/(.* @a", "README", [["a"]]],
    ["!(?!src).* @a", "README", [["a"]]],
  ])("%j on %j", (text, path, expected) => expect(owners(text, "gitea", path)).toEqual(expected));

  test.each([
    ["src/.* @a # all of it", undefined],
    ["!docs/.* @a", undefined],
    ["  # a comment", undefined],
    ["/src/ @a", "misread"],
    ["src/*.go @a", "misread"],
    ["src/(.* @a", "misread"],
    ["src/.*", "misread"],
    ["lib/.* @a", "unmatched"],
  ])("the fault of %j is %s", (line, fault) => expect(lineFault(line, "gitea", ["src/x.go"])).toBe(fault));

  test("two rules of one owner list a path once", () => {
    expect(ownedPaths("a.* @x\n.*b @x", "gitea", ["ab"])).toEqual([{ owners: ["x"], paths: ["ab"] }]);
  });
});

test.each([
  ["github", `${"*a".repeat(20)}*b @a`],
  ["gitea", "(a+)+b @a"],
])("a path made to backtrack is matched like any other on %s", (dialect, text) => {
  const [miss, hit] = [`b${"a".repeat(4000)}`, `${"a".repeat(4000)}b`];
  expect(ownedPaths(text, dialect, [miss, hit])).toEqual([{ owners: ["a"], paths: [hit] }]);
});

test.each([
  ["size", `#${"x".repeat(3_000_000)}\na @a`],
  ["rules", "a @a\n".repeat(10_001)],
  ["length of a pattern", `${"a".repeat(1_001)} @a`],
])("past the limit on %s, every path waits for an owner that nobody is", (_name, text) => {
  expect(ownedPaths(text, "github", ["a", "b"])).toEqual([
    { owners: [expect.stringContaining("CODEOWNERS is over")], paths: ["a", "b"] },
  ]);
});

test("the first of 10,000 rules still counts", () => {
  expect(owners(`a @a\n${"b @b\n".repeat(9_999)}`, "github", "a")).toEqual([["a"]]);
});
