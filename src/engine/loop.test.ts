import { expect, test, vi } from "vitest";
import { z } from "zod";
import { aMemoryStore } from "../../test/simulation/store.ts";
import { Document } from "./documents.ts";
import { Visit } from "./loop.ts";

function aVisit({ snapshot = async () => ({}), tasks, wiring = {}, refuseIfPaused = async () => {} }) {
  const store = aMemoryStore();
  const document = new Document(store, "item", { schema: z.any(), empty: { format: 1, log: [] } });
  const repo = {
    wiring: { store, now: () => new Date(0), ...wiring },
    refresh: async () => {},
    refuseIfPaused,
  };
  const plan = async (seen, record) => ({ tasks: tasks(seen, record, document) });
  return { document, settle: () => new Visit(repo, { document, snapshot, plan }).settle() };
}

test("an overview that another run keeps changing back is noted once", async () => {
  const run = vi.fn(async () => ({ update: (record) => record, notes: [] }));
  await aVisit({ tasks: () => [{ kind: "step", isSlow: false, overview: { title: "Mine" }, run }] }).settle();
  expect(run).toHaveBeenCalledOnce();
});

test.each([
  [59, 1],
  [61, 0],
])("a run that stands still for %d seconds after its last look makes %d merges", async (seconds, merges) => {
  let [time, isHeld] = [0, false];
  const run = vi.fn(async () => ({ outcome: "done" }));
  const merge = {
    kind: "write",
    slot: "merge",
    note: { key: "merge" },
    isAllowed: true,
    weight: "final",
    run,
  };
  async function refuseIfPaused() {
    time += seconds * 1000;
    isHeld = true;
  }
  await aVisit({
    snapshot: async () => ({ isHeld }),
    tasks: (seen) => (seen.isHeld ? [] : [merge]),
    wiring: { now: () => new Date(time) },
    refuseIfPaused,
  }).settle();
  expect(run).toHaveBeenCalledTimes(merges);
});

test("a step that writes over what a later run has noted is followed by a new look", async () => {
  let state = "closed";
  const noting = (seen, document) => async () => {
    state = "merged";
    await document.amend((record) => ({ ...record, state }));
    return { update: (record) => ({ ...record, ...seen }), notes: [] };
  };
  const { settle, document } = aVisit({
    snapshot: async () => ({ state }),
    tasks: (seen, record, document) =>
      record.state === seen.state ? [] : [{ kind: "step", isSlow: false, run: noting(seen, document) }],
  });
  await settle();
  expect((await document.load()).value.state).toBe("merged");
});

test("a record that another run has written is never read beside an older snapshot", async () => {
  let state = "open";
  const pairs = [];
  const step = {
    kind: "step",
    isSlow: false,
    run: async () => ({ update: (record) => ({ state: "open", ...record }), notes: [] }),
  };
  const { settle, document } = aVisit({
    snapshot: async () => ({ state }),
    tasks: (seen, record) => (record.state ? pairs.push([seen.state, record.state]) && [] : [step]),
  });
  const amend = document.amend.bind(document);
  document.amend = async (...change) => {
    state = "merged";
    await amend((record) => ({ ...record, state }));
    return amend(...change);
  };
  await settle();
  expect(pairs).toEqual([["merged", "merged"]]);
});
