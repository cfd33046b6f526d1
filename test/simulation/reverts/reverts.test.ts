// REVERT_HISTORIES sets how many histories are told.
import { expect, test } from "vitest";
import { addCounts, type Counts } from "../journal.ts";
import { revertHistory } from "./history.ts";

const HISTORIES = Number(process.env.REVERT_HISTORIES ?? 24);
const EXPECTED = [
  "a revert, unasked",
  "a revert, on request",
  "a revert that conflicts",
  "a revert merged",
  "a re-run",
  "candidates named",
  "fault: crash after effect",
  "fault: effect after time-out",
];

test("every rule about reverts holds", async () => {
  const counts: Counts = {};
  for (let seed = 1; seed <= HISTORIES; seed++) {
    const journal = await revertHistory(seed);
    const trace = journal.isBreached ? (await revertHistory(seed, { isTraced: true })).trace : [];
    expect(journal.breaches, [...trace, `Seed ${seed}`].join("\n")).toEqual([]);
    addCounts(counts, journal.counts);
  }
  expect(EXPECTED.filter((kind) => !counts[kind])).toEqual([]);
});

test("without the note of an unanswered write, a history fails", async () => {
  const rules: string[] = [];
  for (let seed = 1; seed <= 60 && rules.length === 0; seed++)
    rules.push(...(await revertHistory(seed, { forgets: "unanswered" })).breaches.map(({ rule }) => rule));
  expect(rules[0]).toMatch(/one revert at a time|said twice/);
});
