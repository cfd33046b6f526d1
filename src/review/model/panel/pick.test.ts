import { expect, test } from "vitest";
import { Policy } from "../../../policy/schema.ts";
import { pickPanel } from "./pick.ts";
import { isSensitive } from "./sensitive-paths.ts";

const ALL = "security quality architecture";
const files = (count) => Array.from({ length: count }, (_, index) => `src/${index}.ts`);
const off = { enabled: false };
const SQL = { specialists: { sql: { paths: ["**/*.sql"] } } };

test.each([
  ["a small fix", {}, "general"],
  ["long docs", { category: "docs", lines: 4_000, paths: ["docs/auth.md"] }, "general"],
  ["a large fix", { lines: 1_000, paths: files(30) }, "general"],
  ["a very large one", { lines: 1_001 }, ALL],
  ["a fix to very many files", { paths: files(31) }, ALL],
  ["a small change that is called a feature", { category: "feature" }, "general"],
  ["one that is called a matter of security", { category: "security" }, "general"],
  ["a full review", { isFull: true }, ALL],
  ["a sensitive path", { paths: ["src/auth/check.ts"] }, ALL],
  ["a path that the policy calls sensitive", { review: { sensitivePaths: ["src/**"] } }, ALL],
  ["a small push to a large fix", { whole: files(60) }, "general"],
  ["a small push to a sensitive change", { whole: ["src/a.ts", "package.json"] }, ALL],
  ["the user's own, on a small fix", { review: { specialists: { a11y: {} } } }, "general a11y"],
  ["one that is switched off", { review: { specialists: { a11y: off } } }, "general"],
  [
    "a built-in one with a focus",
    { review: { specialists: { security: { focus: "SSRF" } } } },
    "general security",
  ],
  [
    "a generalist with a focus",
    { isFull: true, review: { specialists: { general: { focus: "Logs" } } } },
    ALL,
  ],
  [
    "the user's own, on the whole panel",
    { isFull: true, review: { specialists: { a11y: {} } } },
    `${ALL} a11y`,
  ],
  ["one with paths that change", { paths: ["a.sql"], review: SQL }, "general sql"],
  ["one with paths that do not", { isFull: true, review: SQL }, ALL],
  ["no architect", { isFull: true, review: { specialists: { architecture: off } } }, "security quality"],
  [
    "no security specialist",
    { isFull: true, review: { specialists: { security: off } } },
    "general quality architecture",
  ],
  [
    "nobody",
    {
      isFull: true,
      review: { specialists: { security: off, quality: off, architecture: off, general: off } },
    },
    "general",
  ],
])("%s", (_name, given, expected) => {
  const {
    category = "bugfix",
    isFull = false,
    lines = 10,
    paths = ["src/a.ts"],
    whole = paths,
    review,
  } = given;
  const panel = pickPanel(
    { category, isFull, paths: whole },
    { lines, paths },
    Policy.parse({ review }).review,
  );
  expect(panel.map(({ name }) => name).join(" ")).toBe(expected);
});

test.each([
  ["src/OAuthClient.java", true],
  ["src/JWTVerifier.kt", true],
  ["lib/password_reset.rb", true],
  ["pkg/crypto/box.go", true],
  [".github/workflows/ci.yml", true],
  ["Dockerfile.dev", true],
  ["web/package.json", true],
  ["Cargo.lock", true],
  ["scripts/release.sh", true],
  ["src/author.ts", false],
  ["docs/security.md", false],
  ["img/login.png", false],
  ["src/widget.ts", false],
])("%s is sensitive: %s", (path, expected) => {
  expect(isSensitive(path)).toBe(expected);
});
