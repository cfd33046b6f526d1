import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { allowsBranch } from "../../src/policy/branches.ts";
import { isAcceptedGlob } from "../../src/policy/glob-lists.ts";
import { sensitivePathMatcher } from "../../src/policy/sensitive-paths.ts";
import { globMatcher, wideMatcher } from "../../src/text/globs.ts";
import { runs } from "./runs.ts";

const NAMES = ["a", "A", "b", ".a", "a.js", "(a)", "[a]", "[...a]", "[aa-bb]", "a b"];
const WILDCARDS = [
  "*",
  "**",
  "**.js",
  "*.js",
  "?",
  "a*",
  "{a,b}",
  "(a|b)",
  "[a-b]",
  "[^a]",
  "!(a)",
  "+(a)",
  "\\(a\\)",
];
const below = (folders) => folders.flatMap((folder) => NAMES.map((name) => `${folder}/${name}`));
const PATHS = [...NAMES, ...below(NAMES), ...below(below(["a", "(a)"]))];

const glob = fc
  .tuple(
    fc.constantFrom("", "", "", "/", "./"),
    fc.array(fc.constantFrom(...NAMES, ...WILDCARDS), { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "", "/"),
  )
  .map(([start, names, end]) => start + names.join("/") + end)
  .filter(isAcceptedGlob);
const exception = glob.map((one) => `!${one}`).filter(isAcceptedGlob);
const listOf = (item) => fc.array(item, { minLength: 1, maxLength: 4 });
const mixed = listOf(fc.oneof(glob, exception));

/** How 0.1.0 read every list. */
const plain = (globs, flags = "s") => picomatch(globs, { dot: true, windows: false, flags });
const onlyIn = (one, other) => PATHS.filter((path) => one(path) && !other(path));

test("no list exempts or allows what plain picomatch does not match", () => {
  fc.assert(
    fc.property(mixed, (globs) => {
      const allows = (branch) => allowsBranch({ merge: { branches: globs } }, branch);
      expect(onlyIn(globMatcher(globs), plain(globs))).toEqual([]);
      expect(NAMES.filter((branch) => allows(branch) && !plain(globs)(branch))).toEqual([]);
    }),
    runs(100),
  );
});

test("globs, and a lone exception, protect all that plain picomatch matches", () => {
  const lone = exception.map((one) => [one]);
  fc.assert(
    fc.property(fc.oneof(listOf(glob), lone), (globs) => {
      expect(onlyIn(plain(globs), wideMatcher(globs))).toEqual([]);
    }),
    runs(300),
  );
});

test("a sensitive path stays so in any letter case", () => {
  fc.assert(
    fc.property(listOf(glob), (sensitivePaths) => {
      expect(onlyIn(plain(sensitivePaths, "si"), sensitivePathMatcher({ sensitivePaths }))).toEqual([]);
    }),
    runs(50),
  );
});

test.each([
  ["exempts", globMatcher],
  ["protects", wideMatcher],
])("in a list that %s, an exception only takes away, wherever it stands", (_name, matcherOf) => {
  fc.assert(
    fc.property(mixed, exception, (globs, added) => {
      const withIt = matcherOf([...globs, added]);
      expect(onlyIn(withIt, matcherOf(globs))).toEqual([]);
      expect(PATHS.filter(matcherOf([added, ...globs.toReversed()]))).toEqual(PATHS.filter(withIt));
    }),
    runs(100),
  );
});
