import { describe, expect, test } from "vitest";
import { globMatcher, wideMatcher } from "../text/globs.ts";
import { allowsBranch } from "./branches.ts";
import { parsePolicy } from "./parse.ts";
import { sensitivePathMatcher } from "./sensitive-paths.ts";

const parse = (text) => parsePolicy(Buffer.from(text), "reeve.yml");
const read = (policy) => parse(JSON.stringify(policy));
const sensitive = (sensitivePaths) => sensitivePathMatcher(read({ merge: { sensitivePaths } }).merge);

function expectEitherOrder(matcherOf, globs, matched, others) {
  for (const list of [globs, globs.toReversed()])
    expect([...matched, ...others].filter(matcherOf(list))).toEqual(matched);
}

describe("a list that exempts", () => {
  const ignored = (ignore) => globMatcher(read({ review: { ignore } }).review.ignore);

  test.each([
    [["docs/**", "!docs/api.md"], ["docs/a.md"], ["docs/api.md", "docs/API.md", "src/a.ts"]],
    [["docs/**", "!/docs/api/", "!docs/sdk"], ["docs/a"], ["docs/api/a", "docs/sdk/a", "a"]],
    [["app/**", "!app/(admin)/**"], ["app/(shop)/a"], ["app/(admin)/a"]],
    [
      ["**", "!src/**", "!lib/**"],
      ["a", "docs/a"],
      ["src/a", "lib/a"],
    ],
    [
      ["./docs/**", "*.md"],
      ["docs/a", "a.md"],
      ["Docs/a", "src/a.md", "a.md/b"],
    ],
    [["docs/", "/site/**", "vendor"], ["vendor"], ["docs/a", "site/a", "vendor/a"]],
    [["app/(admin)/**", "app/[...slug]/**"], [], ["app/admin/a", "app/s/a"]],
    [["app/\\(admin\\)/**", "app/[id]/**"], ["app/(admin)/a", "app/[id]/a"], ["app/admin/a"]],
    [["*.(png|gif)", "*.[ch]", "[a-z][0-9]", "a.js(x)?"], ["a.gif", "a.c", "b1", "a.js", "a.jsx"], ["a.o"]],
    [["!(src|lib)/**"], ["docs/a"], ["src/a"]],
  ])("%j", (globs, matched, others) => expectEitherOrder(ignored, globs, matched, others));
});

describe("a list that protects", () => {
  test.each([
    [["billing/"], ["billing/a", "billing/a/b", "Billing/a", "billing"], ["billing2/a", "src/billing/a"]],
    [["billing", "/pay/**", "./tax/"], ["billing/a/b", "pay/a", "tax/a"], ["a"]],
    [["services/*/billing", "infra-*"], ["services/a/billing/b", "infra-eu/a"], ["services/a/b"]],
    [
      ["db/*", "*.sql"],
      ["db/a", "a.sql"],
      ["db/a/b", "src/a.sql"],
    ],
    [["/"], ["a", "a/b"], []],
    [["app/(admin)/**"], ["app/(admin)/a", "app/admin/a"], ["app/(shop)/a"]],
    [["app/(admin)/**/*.(ts|tsx)"], ["app/(admin)/a/b.tsx"], ["app/(admin)/a.css"]],
    [["app/[user-id]/[0-9].ts"], ["app/[user-id]/1.ts"], ["app/u/1.ts"]],
    [["app/[[...slug]]", "app/[...all]/"], ["app/[[...slug]]/a", "app/[...all]/a"], ["app/b/a"]],
    [["app/@modal/(..)photo/", "a/*(copy).md"], ["app/@modal/(..)photo/a", "a/b (copy).md"], ["a/b.md"]],
    [
      ["src/", "!src/gen/", "!src/old"],
      ["src/a", "src/Gen/a"],
      ["src/gen/a", "src/old/a", "a"],
    ],
    [["src/", "!**/*.md"], ["src/a.md/b.sh"], ["src/a.md"]],
    [["app/**", "!app/(shop)/**"], ["app/shop/a"], ["app/(shop)/a"]],
    [["**", "!./(shop)/**"], ["shop/a"], ["(shop)/a"]],
  ])("%j", (globs, matched, others) => expectEitherOrder(sensitive, globs, matched, others));

  test("of only exceptions, covers all that they do not spell out", () => {
    const { paths } = read({ rules: { secret: { paths: ["!a/**", "!b/**", "!c/"] } } }).rules.secret;
    expect(["a/x", "b/x", "c/x", "d"].filter(wideMatcher(paths))).toEqual(["c/x", "d"]);
  });
});

describe("merge.sensitivePaths", () => {
  test.each([
    ".github/workflows/ci.yml",
    ".forgejo/workflows/ci.yml",
    ".woodpecker.yml",
    ".woodpecker/test.yaml",
    ".drone.star",
    ".travis.yml",
    ".gitlab-ci.yml",
    ".gitlab/ci/test.yml",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "services/api/Jenkinsfile",
    "tools/setup/action.yml",
    "ci/test.sh",
    "src/auth/login.ts",
  ])("has %s whatever is added", (path) => {
    expect([undefined, [], ["billing/**"]].map((added) => sensitive(added)(path))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("leaves ordinary files alone", () => {
    const paths = ["src/ci.ts", "src/action.ts", "docs/travis.md", "build.yml", "src/JenkinsfileParser.java"];
    expect(paths.filter(sensitive([]))).toEqual([]);
  });

  test.each([
    [["!**/{auth,crypto,security}/**"], ["Jenkinsfile"], ["src/auth/a", "src/a"]],
    [
      ["!src/auth/", "!.github/workflows/docs.yml"],
      ["lib/auth/a"],
      ["src/auth/a", ".github/workflows/docs.yml"],
    ],
    [["!.github/**"], [".gitea/workflows/a.yml"], [".github/workflows/a.yml"]],
    [
      ["billing/", "!docs/**"],
      ["billing/a", "auth/a"],
      ["docs/security/a.md", "src/a"],
    ],
  ])("%j takes away only what it names", (globs, matched, others) =>
    expectEitherOrder(sensitive, globs, matched, others),
  );
});

test.each([
  [["**", "!release/**"], ["develop"], ["release/1", "Release/1"]],
  [["!release/", "!refs/heads/hotfix/*"], ["develop"], ["release/1", "hotfix/1", "main"]],
  [["main", "release/1", "!main", "!release/*"], [], ["main", "release/1"]],
  [
    ["**"],
    ["develop", "release/1", "product-page"],
    ["main", "Production", "prod", "prod/eu", "env/prod", "trunk"],
  ],
  [["production", "prod*", "release/"], ["production"], ["prod", "release/1"]],
  [[], [], ["develop"]],
])("merge.branches: %j", (globs, allowed, others) => {
  const allows = (branches) => (branch) => allowsBranch(read({ merge: { branches } }), branch);
  expectEitherOrder(allows, globs, allowed, others);
});

test.each([
  ["review.ignore", ["!docs/api.md"], 0, /exception to nothing.*add "\*\*"/],
  ["review.generated", ["!src/**"], 0, /exception to nothing/],
  ["rules.secret.ignore", ["!src/**"], 0, /exception to nothing/],
  ["merge.sensitivePaths", ["!**/auth/**", "!docs/**"], 1, /nothing on the built-in list.*add "\*\*"/],
  ["merge.sensitivePaths", ["!**", "billing/"], 1, /wholly taken away/],
  ["rules.secret.paths", ["src/**", "!src/gen/**", "src/gen/{a,b}.ts"], 2, /wholly taken away/],
  ["merge.sensitivePaths", ["a", "src\\billing\\**"], 1, /backslash.*with `\/`/],
  ["merge.sensitivePaths", ["billing/**, auth/**"], 0, /comma.*item of its own/],
  ["merge.sensitivePaths", ["billing/**,auth/**"], 0, /comma outside braces/],
  ["merge.sensitivePaths", ["billing/** auth/**"], 0, /white space/],
  ["review.sensitivePaths", ["{a, b}/**"], 0, /take the space out/],
  ["review.specialists.db.paths", ["{a,b/**"], 0, /not closed/],
  ["review.specialists.db.paths", ["[z-a]"], 0, /cannot be read/],
  ["labels.paths.docs", ["{docs/**,!docs/a}"], 0, /exception inside/],
  ["fix.protectedPaths", ["../a"], 0, /repository's root/],
  ["review.ignore", ["[!_]*"], 0, /\[\^/],
  ["merge.branches", ["**", "!(release|hotfix)/**"], 1, /`!\.\/\(release\|hotfix\)\/\*\*` for the exception/],
  ["merge.branches", ["**", "! release/**"], 1, /right after it/],
  ["merge.branches", ["**", "!!release/**"], 1, /one `!`/],
  ["admission.allow", ["!someone"], 0, /exact names/],
])("%s: %j is refused at its line", (key, globs, index, message) => {
  const keys = key.split(".").map((name, depth) => `${" ".repeat(depth)}${name}:`);
  const text = [...keys, ...globs.map((glob) => `     - ${JSON.stringify(glob)}`)].join("\n");
  expect(() => parse(text)).toThrow(`reeve.yml:${keys.length + index + 1}: ${key}.${index}: `);
  expect(() => parse(text)).toThrow(message);
});

test("a key that is a glob is refused at its line", () => {
  expect(() => parse("review:\n  instructions:\n    a: b\n    src\\db: c\n")).toThrow(
    /^reeve.yml:4: .*backslash/,
  );
});
