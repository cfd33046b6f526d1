import { expect, test } from "vitest";
import { neverSeen } from "./coverage.ts";
import { GUARDS } from "./guards.ts";
import { explain, simulate } from "./run.ts";

const HISTORIES = { from: 1, histories: 300 };

test("a seed tells the same history, whatever ran before it", async () => {
  const first = await simulate({ from: 5, histories: 8, isTraced: true });
  const later = await simulate({ from: 1, histories: 12, isTraced: true });
  expect(later.traces.slice(4)).toEqual(first.traces);
  expect(new Set(later.traces.map(String)).size).toBe(12);
});

test("every rule holds, in histories that meet every kind of act and fault", async () => {
  const { failures, counts } = await simulate(HISTORIES);
  expect(failures, failures[0] && (await explain(failures[0]))).toEqual([]);
  expect(neverSeen(counts)).toEqual([]);
});

test.each(Object.entries(GUARDS))(
  "without the guard %s, a history fails",
  async (without, { leaning, breach }) => {
    const breachesIn = async (only?: string) => {
      const { failures } = await simulate({ ...HISTORIES, without, leaning: only, stopAt: breach });
      return failures.map(({ rule, detail }) => `${rule}: ${detail}`).filter((text) => breach.test(text));
    };
    // The few histories that lean on the guard usually show it, which spares running the others.
    const likely = leaning ? await breachesIn(leaning) : [];
    expect(likely.length > 0 ? likely : await breachesIn()).not.toEqual([]);
  },
);
