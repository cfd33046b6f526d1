import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { unwatchIssue, wasSeenAsItIs, watchedIssues, watchIssue } from "./watchlist.ts";

const at = (second: number) => new Date(Date.UTC(2026, 2, 1, 12, 0, second)).toISOString();
const anIssue = ([second, body]) => ({
  number: 5,
  title: "Too narrow",
  body,
  commentCount: 1,
  updatedAt: at(second),
});

function aWiring() {
  const store = openSqliteStore(join(aFolder(), "reeve.db"));
  onTestFinished(() => store.close());
  return { store, forge: { host: "forge.example", repository: { id: "1" } } };
}

test.each([
  ["nothing has happened since the order", [], [10, "a"], true],
  ["Reeve saw it at the order, and it reads the same", [[11, "a"]], [40, "a"], true],
  ["it reads otherwise than at the order", [[10, "a"]], [40, "b"], false],
  ["it was edited within the second", [[10, "a"]], [10, "b"], false],
  ["Reeve first saw it later", [[30, "a"]], [40, "a"], false],
  ["Reeve saw it only before, and it may have been changed and changed back", [[2, "a"]], [40, "a"], false],
])("an order at second 10: %s", async (_name, seen, present, expected) => {
  const wiring = aWiring();
  for (const one of seen) await watchIssue(wiring, anIssue(one));
  expect(wasSeenAsItIs(anIssue(present), at(10), (await watchedIssues(wiring)).get(5) ?? [])).toBe(expected);
});

test("an issue that was seen anew stays on the watchlist", async () => {
  const wiring = aWiring();
  await watchIssue(wiring, anIssue([1, "a"]));
  const before = (await watchedIssues(wiring)).get(5);
  await watchIssue(wiring, anIssue([2, "a"]));
  await unwatchIssue(wiring, 5, before);
  const after = (await watchedIssues(wiring)).get(5);
  expect(after).toHaveLength(2);
  await unwatchIssue(wiring, 5, after);
  expect((await watchedIssues(wiring)).size).toBe(0);
});
