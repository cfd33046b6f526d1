import { ok } from "node:assert";
import { LEASES } from "../../src/adapters/store/port.ts";
import { loadSetup } from "../../src/app/repository-setup.ts";
import type { Wiring } from "../../src/engine/repo-context.ts";
import { createMask } from "../../src/text/secrets.ts";
import { forgeOn } from "./forge.ts";
import { FORGE_DEFECTS } from "./forge-defects.ts";
import { Link } from "./link.ts";
import { modelOn } from "./model.ts";
import { Evidence } from "./oracle/evidence.ts";
import { Witness } from "./oracle/witness.ts";
import { givenPolicy } from "./policy.ts";
import { ROOMY } from "./settings.ts";
import { Documents, storeOn } from "./store.ts";
import { STORE_DEFECTS } from "./store-defects.ts";
import { World } from "./world/world.ts";

const mask = createMask([]);
// The scanners load when they are first needed, which takes real time, and the simulated clock would not wait.
await mask("secret");

export function wiringOn(world: World, link: Link, witness: Witness, documents: Documents): Wiring {
  const model = modelOn(world, link, witness);
  // Every look takes a lease, so that is no sign that Reeve still has something to write.
  const store = storeOn(documents, (kind, name, operation) =>
    link.call({ kind: name.includes(LEASES) ? "store read" : kind, name }, operation),
  );
  const forge = forgeOn(world, link, witness);
  const without = world.without ?? "";
  return {
    forge: FORGE_DEFECTS[without]?.(forge, world) ?? forge,
    store: STORE_DEFECTS[without]?.(store, link.name) ?? store,
    models: { main: model, named: () => model },
    issueModel: model,
    mask,
    now: () => new Date(world.clock.now),
    loadSetup,
    policyOverride: world.settings.hasPolicyFile ? undefined : givenPolicy(world),
    additions: { allow: [], mergeMethod: undefined },
    isWatching: true,
    dryRun: false,
  };
}

/** For a plain test: one worker, and nothing happens but what the test does. */
export function aCalmWorld() {
  const world = new World(0, false);
  world.isStormy = false;
  // In a history a breach stops every call, which would leave a test waiting.
  world.journal.require = (holds, rule, detail) => ok(holds, `${rule}: ${detail}`);
  Object.assign(world.settings, { budget: ROOMY, ciPace: "instant", ciTestsTheMerge: false });
  const link = new Link("worker", { world, interrupt() {}, onCall() {}, onFault() {} });
  return { world, wiring: wiringOn(world, link, new Witness(world, new Evidence()), new Documents()) };
}
