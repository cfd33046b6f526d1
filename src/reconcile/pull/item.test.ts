import { expect, test } from "vitest";
import { aCalmWorld } from "../../../test/simulation/wiring.ts";
import { open } from "../../../test/simulation/world/opening.ts";
import { changed } from "../../../test/simulation/world/project.ts";
import { rewriteTarget } from "../../../test/simulation/world/target.ts";
import { Steward } from "../steward.ts";
import { settlePull } from "./item.ts";

test("a target that is rewritten during the review has its new change read", async () => {
  const { world, wiring } = aCalmWorld();
  Object.assign(world.settings, { firstKinds: ["plain"], isAllSound: true, behindRate: 0 });
  const tip = world.tips.develop;
  world.tips.develop = world.commit([tip], changed(world, tip.tree, 9, "plain", "buggy"));
  const pull = Object.assign(open(world, "pull"), { draft: false });
  const { main } = wiring.models;
  const { ask } = main;
  main.ask = (request) => {
    main.ask = ask;
    rewriteTarget(world, pull);
    return ask(request);
  };
  const { plan } = await settlePull(await Steward.open({ ...wiring, isWatching: false }), pull.number);
  expect([pull.state, plan.standing.decision]).toEqual(["open", "request-changes"]);
});
