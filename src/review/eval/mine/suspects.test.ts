import { expect, test } from "vitest";
import { suspectsIn } from "./suspects.ts";

const idOf = (index) => `abcdef${index}`.padEnd(40, "0");
const A = idOf(0);

/** Messages are oldest first. A claim is written as the culprit's position, the blame, and `?` for a doubt. */
function claimsIn(...messages) {
  const commits = messages.map((message, index) => ({ id: idOf(index), parents: ["0"], at: "", message }));
  return suspectsIn(commits.toReversed(), ["Acme/shop"]).claims.map(
    ({ culprit, blame, doubt }) => `${commits.indexOf(culprit)} ${blame}${doubt ? "?" : ""}`,
  );
}

test.each([
  [`Fixes: ${A.slice(0, 12)} ("cart: undo #13")`, "0 fault"],
  [`Regression from ${A.slice(0, 9)}, shipped in 2.1`, "0 fault"],
  ["This regressed in #12.", "0 fault"],
  ["The bug was\nintroduced in PR 12", "0 fault"],
  ["Caused by https://github.com/acme/shop/pull/12/files", "0 fault"],
  ["Broken since acme/shop#12", "0 fault"],
  [`Commit \`${A}\` broke the total.`, "0 fault"],
  ["#12 introduced a subtle race", "0 fault"],
  ["The lines were accidentally deleted in #12", "0 fault"],
  [`Bisected to https://example.com/acme/shop/commit/${A}`, "0 fault"],
  ["Regression from #12 and #13", "0 fault?,1 fault?"],
  [`This reverts commit ${A}.\n\nIt hangs.`, "0 revert"],
  [`Follow-up to ${A} #12`, "0 maybe?"],
  ["It uses the option introduced in #12", "0 maybe?"],
  ["See #12", ""],
  ["Fixes #12", ""],
  ["Add a regression test for #12", ""],
  ["This is not a regression from #12", ""],
  ["We may have to revert #12", ""],
  [`It was fixed in ${A}`, ""],
  [`That was reverted in ${A}`, ""],
  ["Regression from other/library#12", ""],
  ["Regression from https://github.com/other/library/pull/12", ""],
  ["Regression from https://example.com/notes#12", ""],
  ["Regression from #99", ""],
  ["Regression from abcdef0fff", ""],
])("a fix that says %j", (body, expected) => {
  expect(claimsIn("cart: add totals (#12)", "Add tax (#13)", `Fix the total\n\n${body}`).join()).toBe(
    expected,
  );
});

test.each([
  [`Revert "cart: add totals (#12)"\n\nThis reverts commit ${A}.\n\nSigned-off-by: A <a@b.c>`, "0 revert?"],
  ['cart: revert "add totals" (#14)', "0 revert?"],
  ["revert: cart: add totals (#12) (#14)\n\nTotals overflow.", "0 revert"],
  ["fix: revert #12, fix #13", "0 revert?"],
  ["Rename a helper\n\nFollow-up to #12", ""],
  ["docs: fix a link\n\nFollow-up to #12", ""],
])("the message %j", (message, expected) => {
  expect(claimsIn("cart: add totals (#12)", "Add tax (#13)", message).join()).toBe(expected);
});

test.each([
  "Merge pull request #12 from ann/totals",
  "Merge pull request 'Add totals' (#12) from totals into main",
  "Merge branch 'totals' into 'main'\n\nSee merge request acme/shop!12",
  "Merged PR 12: Add totals",
  "Add totals (#3) (#12)",
  "Add totals\n\nPR-URL: https://github.com/acme/shop/pull/12",
  "Add totals\n\nCloses #12",
])("%j carries its number", (message) => {
  expect(claimsIn(message, "Mend\n\nRegression from #12")).toEqual(["0 fault"]);
});

test("a number that two commits carry, or only a later one, blames nobody", () => {
  expect(claimsIn("One\n\nCloses #12", "Two\n\nCloses #12", "Regression from #12")).toEqual([]);
  expect(claimsIn("Regression from #12", "Add totals (#12)")).toEqual([]);
});

test("a revert holds until it is reverted, and again once that is", () => {
  const revert = (index, subject) => `${subject}\n\nThis reverts commit ${idOf(index)}.`;
  const story = [
    "Add totals (#12)",
    revert(0, 'Revert "Add totals (#12)"'),
    revert(1, 'Reapply "Add totals (#12)"'),
    revert(2, 'Revert "Reapply "Add totals (#12)""'),
  ];
  expect([2, 3, 4].map((length) => claimsIn(...story.slice(0, length)).join())).toEqual([
    "0 revert?",
    "",
    "0 revert?",
  ]);
});
