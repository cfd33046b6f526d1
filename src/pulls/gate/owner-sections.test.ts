import { describe, expect, test } from "vitest";
import { lineFault, ownedPaths } from "./code-owners.ts";

const asked = (text, path) =>
  ownedPaths(text, "gitlab", [path])
    .map(({ owners, approvals }) => [approvals, ...owners].join(" ").trim())
    .sort();

describe("CODEOWNERS sections are read as GitLab reads them", () => {
  test.each([
    ["the last match decides", "* @a\n*.md @b", ["b"]],
    [
      "each section counts, and so does the unnamed one",
      "* @a\n[X]\n* @b\n*.md @c\n[Y]\ndocs/ @d",
      ["a", "c", "d"],
    ],
    ["a section's owners are the default", "[X] @a @b\ndocs/", ["a b"]],
    ["a line's own replace them", "[X] @a\ndocs/\n*.md @b", ["b"]],
    ["they end with the section", "[X] @a\n/src/\n[Y]\ndocs/", []],
    ["a line with no owner frees its paths", "* @a\ndocs/", []],
    ["an optional section asks nothing", "* @a\n^[X][2] @b\ndocs/", ["a"]],
    ["it is required if its twin is", "^[X]\ndocs/ @a\n[x]\n/src/ @b", ["a"]],
    ["sections of one name are one", "[X Y]\n* @a\n[Z]\n/src/ @z\n[x y]\ndocs/ @b", ["b"]],
    ["a count asks for several", "[X][2] @a @b\ndocs/\n[Y] @a @b\n*", ["2 a b", "a b"]],
    ["a count that is none asks for one", "[X][0] @a\n*\n[Y][many] @b\n*", ["a", "b"]],
    ["an exclusion holds in its section alone", "* @a\n!*.md\n[X]\n* @b", ["b"]],
    ["no later line takes it back", "!docs/\n*.md @a", []],
    ["a broken heading is ignored", "[X]\n* @a\n[Y\ndocs/ @b", ["b"]],
    [
      "groups, roles and addresses own",
      "* @A/b/c @@Maintainer x@example.com",
      ["@@maintainer a/b/c x@example.com"],
    ],
    ["other words do not, and there are no comments", "* @a nobody # or @b", ["a b"]],
    ["owners without @ are asked as well", "* @a\ndocs/ b", ["a", "b"]],
    ["so are those of a folder without its slash", "* @a\n/docs @b", ["a", "b"]],
    ["but such an exclusion frees nothing", "* @a\n!/docs", ["a"]],
  ])("%s", (_name, text, expected) => expect(asked(text, "docs/a.md")).toEqual(expected));

  test.each([
    ["*", ["a", "a/.b", "a\nb/c"], []],
    ["lib/a.md", ["lib/a.md", "x/lib/a.md"], ["mylib/a.md", "lib/A.md"]],
    ["/a.md", ["a.md"], ["x/a.md"]],
    ["docs/", ["docs/a", "x/docs/y/z"], ["docs", "mydocs/a"]],
    ["/docs/*", ["docs/a"], ["docs/a/b"]],
    ["/docs/**", ["docs/a"], ["docs/a/b"]],
    ["/a/**/b.md", ["a/b.md", "a/x/y/b.md"], ["a/xb.md"]],
    ["/v[1-3]?.[!c]", ["v1x.h"], ["v4x.h", "v1x.c", "v1/.h"]],
    ["/app/\\[id\\]/", ["app/[id]/a"], ["app/i/a"]],
    ["*.{a,b}", ["x.{a,b}"], ["x.a"]],
    ["\\#my\\ file", ["#my file"], ["my"]],
  ])("the pattern %s", (pattern, owned, free) => {
    expect(ownedPaths(`${pattern} @a`, "gitlab", [...owned, ...free])).toEqual([
      { owners: ["a"], paths: owned },
    ]);
  });

  test.each([
    ["^[Docs][2] @a", undefined],
    ["src/", undefined],
    ["!*.go", undefined],
    ["[Docs", "misread"],
    ["/src @a", "misread"],
    ["src/ a", "misread"],
    ["lib/ @a", "unmatched"],
  ])("the fault of %j is %s", (line, fault) => expect(lineFault(line, "gitlab", ["src/x.go"])).toBe(fault));
});
