import { expect, test } from "vitest";
import { freezeAt } from "./freeze-windows.ts";
import { parsePolicy } from "./parse.ts";

const read = (merge: string) => parsePolicy(Buffer.from(`merge:\n${merge}\n`), "reeve.yml").merge;
const ONE = "require: { approvals: 1 }";

test("rules and windows are read as people type them", () => {
  const { rules, freeze } = read(`
  rules:
    Name: data
    when: { anypath: db/**, tier: Neutral, minLines: "10" }
    require: { from: "@acme/data", checks: migrate }
  freeze:
    - { days: [Friday, SAT], timezone: Europe/Berlin }
    - { from: 2027-12-20, to: "2028/1/3" }`);
  expect(rules).toEqual([
    {
      name: "data",
      when: { anyPath: ["db/**"], tier: ["neutral"], minLines: 10 },
      require: { from: ["@acme/data"], checks: ["migrate"] },
    },
  ]);
  expect(freeze).toEqual([
    { days: ["friday", "sat"], timeZone: "Europe/Berlin" },
    { from: "2027-12-20", to: "2028/1/3", timeZone: "UTC" },
  ]);
});

test.each([
  ["", /"r" requires nothing/],
  ["require: { approvals: 0 }", /requires nothing/],
  ["require: { checks: [] }", /the list is empty/],
  ["require: { approvals: 1, from: }", /from has no value/],
  ["require: { aprovals: 1 }", /Did you mean "approvals"/],
  [`when: {}, ${ONE}`, /empty `when`/],
  [`unless: {}, ${ONE}`, /empty `unless`/],
  [`unless: { onlyPaths: ["!src/**"] }, ${ONE}`, /exception to nothing/],
  ["require: { approvals: 2, from: [ana, '@Ana'] }", /2 approvals from 1 person/],
  ["when: { author: ana }, require: { from: ana }", /0 people besides the author/],
  ["require: { from: ['ci[bot]'] }", /never counts/],
  ["require: { from: 'ana, bo' }", /no login or team/],
  ["require: { labels: [do-not-merge] }", /holds a merge/],
  ["require: { labels: [Needs Design] }", /holds a merge/],
  ["require: { checks: [nightly-e2e] }", /is no evidence/],
  ["require: { checks: [agent review verdict] }", /Reeve's own/],
  [`when: { labels: [a] }, unless: { labels: [A] }, ${ONE}`, /can never apply/],
  [`when: { anyPath: [a/**], minLines: 9 }, unless: { anyPath: [a/**, b/**] }, ${ONE}`, /can never apply/],
  [`unless: { onlyPaths: "**" }, ${ONE}`, /can never apply/],
  [`when: { minLines: 9, maxLines: 8 }, ${ONE}`, /no change has that size/],
  [`when: { title: "^(feat|fix)" }, ${ONE}`, /regular expression/],
  [`when: { labels: "area/*" }, ${ONE}`, /one label's exact name/],
  [`when: { labels: "api, db" }, ${ONE}`, /one label's exact name/],
  [`when: { target: refs/heads/main }, ${ONE}`, /without `refs/],
])("the rule { %s } is refused on its line", (rule, cause) => {
  const settings = "  holdLabels: [needs-design]\n  ignoreChecks: [nightly*]";
  const refusal = refusalOf(`${settings}\n  rules:\n    - { name: r, ${rule} }`);
  expect(refusal).toMatch(cause);
  expect(refusal).toContain("reeve.yml:5");
});

test.each([
  `when: { anyPath: [a/**] }, unless: { onlyPaths: [a/**] }, ${ONE}`,
  `when: { labels: [a, b] }, unless: { labels: [a] }, ${ONE}`,
  `unless: { onlyPaths: ["**", "!src/**"] }, ${ONE}`,
  `unless: { onlyPaths: "**", maxLines: 5 }, ${ONE}`,
  "require: { approvals: 3, from: acme/data }",
])("the rule { %s } is sound", (rule) => {
  expect(read(`  rules: [{ name: r, ${rule} }]`).rules).toHaveLength(1);
});

test("two rules cannot share a name", () => {
  expect(refusalOf(`  rules:\n    - { name: r, ${ONE} }\n    - { name: R, ${ONE} }`)).toMatch(
    /:4.*earlier one/,
  );
});

test.each([
  ["{}", /empty/],
  ["{ days: [mon, tue, wed, thu, fri, sat, sun] }", /whole week/],
  ["{ days: [mon, tue, wed, thu] }, { days: [fri, sat, sun] }", /whole week/],
  ["{ days: fri-sun }", /no day of the week/],
  ["{ from: 2028-01-03, to: 2027-12-20 }", /ends before it begins/],
  ["{ from: 2027-12-20 }", /never ends/],
  ["{ from: 2027-02-29, to: 2027-03-01 }", /no date/],
  ["{ from: 01/02/2027, to: 2027-03-01 }", /no date/],
  ["{ days: fri, timeZone: Europe/Bern }", /no time zone/],
  ["{ days: fri, timeZone: BST }", /no time zone/],
  ["{ days: fri, after: 18:00, before: 6:00 }", /two windows/],
])("the freeze %s is refused", (windows, cause) => {
  expect(refusalOf(`  freeze: [${windows}]`)).toMatch(cause);
});

const WEEKEND = "{ days: [fri, sat, sun], timeZone: Europe/Berlin }";
const HOLIDAYS = "{ from: 2027-12-20, to: 2028-01-06 }";

test.each([
  ["before it", WEEKEND, "2027-01-07T22:59:59Z", undefined],
  ["its first moment", WEEKEND, "2027-01-07T23:00Z", "2027-01-10T23:00Z"],
  ["its end", WEEKEND, "2027-01-10T23:00Z", undefined],
  ["into summer time", WEEKEND, "2027-03-26T12:00Z", "2027-03-28T22:00Z"],
  ["out of summer time", WEEKEND, "2027-10-29T12:00Z", "2027-10-31T23:00Z"],
  [
    "a midnight that is skipped",
    "{ days: sat, timeZone: America/Santiago }",
    "2024-09-07T12:00Z",
    "2024-09-08T04:00Z",
  ],
  [
    "an hour that comes twice",
    "{ days: sat, timeZone: America/Santiago }",
    "2024-04-06T12:00Z",
    "2024-04-07T04:00Z",
  ],
  ["the last day is frozen", HOLIDAYS, "2028-01-06T23:59:30Z", "2028-01-07T00:00Z"],
  ["windows that overlap", `${WEEKEND}, ${HOLIDAYS}`, "2027-12-18T12:00Z", "2027-12-19T23:00Z"],
  ["and run on", `${WEEKEND}, ${HOLIDAYS}`, "2027-12-20T00:00Z", "2028-01-09T23:00Z"],
  [
    "windows that adjoin",
    "{ days: fri, after: 15:00 }, { days: [sat, sun] }, { days: mon, before: 9:00 }",
    "2027-01-08T15:00Z",
    "2027-01-11T09:00Z",
  ],
  ["before the hour", "{ days: fri, after: 15:00 }", "2027-01-08T14:59Z", undefined],
  [
    "days outside their dates",
    "{ days: fri, from: 2027-02-01, to: 2027-02-28 }",
    "2027-01-08T12:00Z",
    undefined,
  ],
  [
    "a long one",
    "{ from: 2027-01-01, to: 2047-07-01 18:00, timeZone: Europe/Berlin }",
    "2027-01-08T12:00Z",
    "2047-07-01T16:00Z",
  ],
])("a freeze's end: %s", (_name, windows, now, end) => {
  const freeze = freezeAt(read(`  freeze: [${windows}]`).freeze, new Date(now));
  expect(freeze && { until: freeze.until }).toEqual(end && { until: new Date(end) });
});

function refusalOf(merge: string): string {
  try {
    return `accepted: ${Object.keys(read(merge)).length} keys`;
  } catch (error) {
    return `${error.message} ${error.cure}`;
  }
}
