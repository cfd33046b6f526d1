import { expect, test, vi } from "vitest";
import { Visit } from "./loop.ts";

test("an overview that another run keeps changing back is noted once", async () => {
  const run = vi.fn(async () => ({ update: (record) => record, notes: [] }));
  const item = {
    document: { load: async () => ({ value: { log: [] } }), amend: async () => {} },
    snapshot: async () => ({}),
    plan: async () => ({ tasks: [{ kind: "step", isSlow: false, overview: { title: "Mine" }, run }] }),
  };
  await new Visit({ wiring: { store: {} } }, item).settle();
  expect(run).toHaveBeenCalledOnce();
});
