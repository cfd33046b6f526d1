import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CAREERS, series } from "../../scripts/trust-careers.ts";
import { trustPlot } from "../../scripts/trust-plot.ts";
import { CATEGORIES } from "../domain/change.ts";
import { DAY_MS } from "./career.ts";
import { trustScoreOf } from "./score.ts";

const MONDAY = Date.parse("2026-01-05T12:00:00Z");
const day = (days) => new Date(MONDAY + days * DAY_MS);
const issuers = [{ name: "Acme", key: "acme" }];
const scored = (career, days, model = "default") => trustScoreOf(career, { model, issuers }, day(days));
const score = (career, days, model = "default") => scored(career, days, model).score;
const careerOf = (...kinds) => ({
  references: [],
  entries: kinds.map((kind, index) => ({
    ...series(MONDAY + index, 1, 1, kind).entries[0],
    number: index + 1,
  })),
});
const reference = (change = {}) => ({
  issuer: "acme",
  repository: "acme/app",
  score: 100,
  issuedAt: day(0).toISOString(),
  expiresAt: day(90).toISOString(),
  ...change,
});

test.each(Object.entries(trustPlot()))("%s is current (else: npm run docs)", (path, generated) => {
  expect(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8")).toBe(generated);
});

describe("the default model", () => {
  test.each(["security", "bugfix", "feature"])("calling a change %s earns no more trust", (category) => {
    const earned = (kind) => score(careerOf({ lines: 60, category: kind }), 0.5);
    expect(earned(category)).toBeGreaterThan(50);
    expect(earned(category)).toBe(earned("other"));
  });

  test.each([
    ["30 typo fixes in a week", 0, 400, 50, 55],
    ["200 typo fixes in a year", 0, 400, 50, 60],
    ["30 changes of 2,000 lines in a week", 0, 400, 50, 62],
    ["Two 60-line fixes a week for six months", 150, 240, 83, 95],
    ["Two 60-line fixes a week for six months", 0, 42, 50, 79],
    ["One fix, merged after any amount of feedback", 0, 400, 51, 55],
    ["Three spam pull requests", 3, 400, 0, 37],
  ])(
    "%s: from day %i to day %i, between %i and %i, whichever day it starts on",
    (name, from, to, least, most) => {
      for (let weekday = 0; weekday < 7; weekday++) {
        const career = CAREERS[name](day(weekday).getTime());
        const scores = Array.from({ length: (to - from) / 6 + 1 }, (_, index) =>
          score(career, weekday + from + index * 6),
        );
        expect(Math.min(...scores)).toBeGreaterThanOrEqual(least);
        expect(Math.max(...scores)).toBeLessThanOrEqual(most);
      }
    },
  );

  test.each([
    ["nothing", careerOf(), 1, "neutral"],
    ["one declined pull request", careerOf({ result: "declined" }), 1, "neutral"],
    ["one spam pull request", careerOf({ result: "rejected" }), 1, "probation"],
    ["twenty dropped ones", series(MONDAY, 20, 1, { result: "dropped" }), 1, "neutral"],
    ["a year of ten-line fixes", series(MONDAY, 200, 365, { lines: 10 }), 365, "established"],
    ["six months of 30-line fixes", series(MONDAY, 52, 182, { lines: 30 }), 182, "veteran"],
    ["six months of work, and three idle years", series(MONDAY, 52, 182), 182 + 1_095, "neutral"],
  ])("the tier after %s", (_name, career, days, tier) => {
    expect(scored(career, days).tier).toBe(tier);
  });

  test("three spam pull requests take even a veteran to probation", () => {
    const spam = series(day(182).getTime(), 3, 3, { result: "rejected" }).entries;
    const { entries } = series(MONDAY, 52, 182);
    expect(scored({ entries: [...entries, ...spam], references: [] }, 185).tier).toBe("probation");
  });

  test.each([2, 5, 10, 90])("splitting 90 lines into %i pull requests gains nothing", (parts) => {
    const whole = score(careerOf({ lines: 90 }), 1);
    expect(score(series(MONDAY, parts, 1, { lines: 90 / parts }), 1)).toBeLessThanOrEqual(whole);
  });

  test("padding stops paying at 100 lines a week", () => {
    expect(score(careerOf({ lines: 50_000 }), 0)).toBe(55.9);
    expect(score(careerOf({ lines: 100 }), 0)).toBe(55.9);
  });

  test("size, kind and risk all count, and no real line is no credit", () => {
    const kinds = [{ lines: 0 }, { category: "docs" }, {}, { isSensitive: true }];
    expect(kinds.map((kind) => score(careerOf(kind), 0))).toEqual([50, 51.8, 53.6, 54.5]);
  });

  test("an opening balance fades, and what it holds is not counted again", () => {
    const opening = { score: 90, at: day(0).toISOString(), isDated: true, pulls: [] };
    const career = { ...series(day(-50).getTime(), 10, 50, { source: "backfill" }), opening };
    expect([score(career, 0), score(career, 240), score(career, 240, "v1")]).toEqual([90, 70, 90]);
  });

  test("nor is an approval in it, when Reeve sees the merge", () => {
    const opening = { score: 70, at: day(0).toISOString(), isDated: true, pulls: [1] };
    const when = (result) => score({ ...careerOf({ result, category: "docs" }), opening }, 1, "v1");
    expect([when("merged"), when("rejected")]).toEqual([70, 55]);
  });
});

test.each([
  ["an approval", [{ category: "feature" }], 60],
  ["an approved bug fix", [{}], 62],
  ["a rejection", [{ result: "declined", category: "docs" }], 45],
  ["a rejected bug fix", [{ result: "declined" }], 47],
  ["a close", [{ result: "rejected", category: "other" }], 35],
  ["a dropped bug fix", [{ result: "dropped" }], 50],
  ["a reverted one", [{ undoing: "reverted" }], 50],
  ["the ceiling, applied each time", [{}, {}, {}, {}, {}, { result: "declined", category: "docs" }], 95],
])("v1: %s", (_name, kinds, expected) => {
  expect(score(careerOf(...kinds), 1_000, "v1")).toBe(expected);
});

test.each([
  ["is discounted", careerOf(), [reference()], 0, 75],
  ["does not add up", careerOf({}), [reference(), reference({ repository: "acme/web" })], 0, 75],
  ["lapses", careerOf(), [reference()], 90, 50],
  ["ends when its issuer leaves the policy", careerOf(), [reference({ issuer: "other" })], 0, 50],
  ["does not cover a bad record here", careerOf({ result: "rejected" }), [reference()], 0, 35],
  ["lowers nobody", careerOf(), [reference({ score: 0 })], 0, 50],
])("foreign trust %s", (_name, career, references, days, expected) => {
  expect(score({ ...career, references }, days)).toBe(expected);
});

test("a block outranks any record, and a vouch adds no points", () => {
  const career = series(MONDAY, 52, 182);
  expect(scored({ ...career, mark: "blocked" }, 182)).toMatchObject({ score: 0, tier: "untrusted" });
  expect(score({ ...career, mark: "vouched" }, 182)).toBe(score(career, 182));
});

describe.each(["default", "v1"])("any career, under %s", (model) => {
  const outcome = fc.record({
    at: fc.integer({ min: 0, max: 120 }).map((days) => day(days).toISOString()),
    result: fc.constantFrom("merged", "merged", "merged", "declined", "rejected", "dropped"),
    category: fc.constantFrom(...CATEGORIES),
    lines: fc.nat(400),
    isSensitive: fc.boolean(),
  });
  const careers = fc
    .tuple(fc.array(outcome, { maxLength: 40 }), fc.array(fc.nat(100), { maxLength: 1 }))
    .map(([kinds, scores]) => ({
      ...careerOf(...kinds),
      references: scores.map((score) => reference({ score, expiresAt: day(300).toISOString() })),
    }));
  const holds = (check) => fc.assert(fc.property(careers, fc.nat(2_000), check), { seed: 6, numRuns: 300 });

  test("scores from 0 to 100, and every point has its reason", () =>
    holds((career, days) => {
      const { score, steps } = scored(career, days, model);
      expect(score >= 0 && score <= 100).toBe(true);
      expect(steps.reduce((sum, { points }) => sum + points, 50)).toBeCloseTo(score, 5);
    }));

  test("is never lifted above neutral by waiting", () =>
    holds((career, days) => {
      expect(score(career, 120 + days, model)).toBeLessThanOrEqual(Math.max(50, score(career, 120, model)));
    }));

  test("scores the same in any order of insertion", () =>
    holds((career, days) => {
      const reversed = { ...career, entries: career.entries.toReversed() };
      expect(scored(reversed, days, model)).toEqual(scored(career, days, model));
    }));

  test("keeps no gain from a reverted merge", () =>
    holds((career, days) => {
      const [first, ...rest] = career.entries;
      fc.pre(first?.result === "merged");
      const reverted = { ...career, entries: [{ ...first, undoing: "reverted" }, ...rest] };
      expect(score(reverted, days, model)).toBeLessThanOrEqual(
        score({ ...career, entries: rest }, days, model),
      );
    }));

  test("loses nothing by a further merge", () =>
    holds((career, lines) => {
      const merged = {
        ...career,
        entries: [...career.entries, ...series(day(121).getTime(), 1, 1, { lines }).entries],
      };
      expect(score(merged, 121, model)).toBeGreaterThanOrEqual(score(career, 121, model));
    }));
});
