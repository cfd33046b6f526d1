import { afterAll, beforeAll, expect, test } from "vitest";
import { neverSeen } from "./coverage.ts";
import { GUARDS } from "./guards.ts";
import { explain, type Simulator, startSimulator, switchesOf, withSwitches } from "./run.ts";

const HISTORIES = { from: 1, histories: 300 };

let simulator: Simulator;
beforeAll(async () => {
  simulator = await startSimulator(GUARDS);
});
afterAll(() => simulator.stop());

test("a seed tells the same history, whatever ran before it", async () => {
  const first = await simulator.run({ from: 5, histories: 8, isTraced: true });
  const later = await simulator.run({ from: 1, histories: 12, isTraced: true });
  expect(later.traces.slice(4)).toEqual(first.traces);
  expect(new Set(later.traces.map(String)).size).toBe(12);
});

test("every rule holds, in histories that meet every kind of act and fault", async () => {
  const { failures, counts } = await simulator.run(HISTORIES);
  expect(failures, failures[0] && (await explain(simulator, failures[0]))).toEqual([]);
  expect(neverSeen(counts)).toEqual([]);
});

test.each(Object.entries(GUARDS))(
  "without the guard %s, a history fails",
  async (without, { leaning, breach }) => {
    const { failures } = await simulator.run({ ...HISTORIES, without, leaning, stopAt: breach });
    expect(failures.map(({ rule, detail }) => `${rule}: ${detail}`)).toContainEqual(
      expect.stringMatching(breach),
    );
  },
);

test("a guard whose text is gone is reported", () => {
  expect(() => withSwitches("other();", switchesOf(GUARDS))).toThrow("no longer holds");
});
