import type { Wiring } from "../../src/reconcile/steward.ts";
import { LEASES } from "../../src/store/port.ts";
import { createMask } from "../../src/text/secrets.ts";
import { forgeOn } from "./forge.ts";
import { Link } from "./link.ts";
import { modelOn } from "./model.ts";
import { Evidence } from "./oracle/evidence.ts";
import { Witness } from "./oracle/witness.ts";
import { givenPolicy, ROOMY } from "./settings.ts";
import { Documents, storeOn } from "./store.ts";
import { World } from "./world/world.ts";

const mask = createMask([]);

export function wiringOn(world: World, link: Link, witness: Witness, documents: Documents): Wiring {
  const model = modelOn(world, link, witness);
  return {
    forge: forgeOn(world, link, witness),
    // Every look takes a lease, so that is no sign that Reeve still has something to write.
    store: storeOn(documents, (kind, name, operation) =>
      link.call({ kind: name.startsWith(LEASES) ? "store read" : kind, name }, operation),
    ),
    models: { main: model, named: () => model },
    issueModel: model,
    mask,
    now: () => new Date(world.clock.now),
    policyOverride: world.settings.hasPolicyFile ? undefined : givenPolicy(world.settings),
    additions: { allow: [], mergeMethod: undefined },
    isWatching: true,
    dryRun: false,
  };
}

/** For a plain test: one worker, and nothing happens but what the test does. */
export function aCalmWorld() {
  const world = new World(0, false);
  world.isStormy = false;
  world.settings.budget = ROOMY;
  const link = new Link("worker", { world, interrupt() {}, onCall() {}, onFault() {} });
  return { world, wiring: wiringOn(world, link, new Witness(world, new Evidence()), new Documents()) };
}
