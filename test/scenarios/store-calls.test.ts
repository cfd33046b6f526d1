import { expect, test } from "vitest";
import { HANDLERS } from "../../src/app/handlers.ts";
import { RateLimits } from "../../src/engine/rate-limits.ts";
import { Scheduler } from "../../src/engine/scheduler.ts";
import { aCalmWorld } from "../simulation/wiring.ts";
import { open } from "../simulation/world/opening.ts";

const MOST_CALLS = 95;

// Every get, put, list and delete of the one job that a webhook queues: the rules, the review, labels, the check,
// the comment, the merge and the trust entry, with the lease. Time stands still, so no timer renews that.
test("a green pull request goes from its job to a merge in few store calls", async () => {
  const { world, wiring } = aCalmWorld();
  Object.assign(world.settings, { firstKinds: ["plain", "plain"], isAllSound: true, behindRate: 0 });
  const calls: string[] = [];
  const store = { ...wiring.store };
  for (const method of ["get", "put", "list", "delete"]) {
    store[method] = (key, ...rest) => {
      calls.push(`${method} ${key}`);
      return wiring.store[method](key, ...rest);
    };
  }
  const scheduler = new Scheduler({
    handlers: HANDLERS,
    queue: { add: async () => {} },
    limits: new RateLimits(wiring.now),
    isServer: true,
    wire: async () => ({ ...wiring, store, isWatching: false }),
    onOpened() {},
    now: wiring.now,
  });
  const repository = { host: wiring.forge.host, ...wiring.forge.repository };

  // The first also sets up the repository's documents.
  for (const which of ["first", "second"]) {
    const pull = Object.assign(open(world, "pull"), { draft: false });
    calls.length = 0;
    await scheduler.run({ repository, subject: { kind: "pull", number: pull.number } });
    expect(pull.state, which).toBe("merged");
    expect(calls.length, which).toBeLessThanOrEqual(MOST_CALLS);
  }
});
