import { expect, test } from "vitest";
import { aCalmWorld } from "../../../test/simulation/wiring.ts";
import { open } from "../../../test/simulation/world/opening.ts";
import { Steward } from "../steward.ts";
import { settlePull } from "./item.ts";

test("a target that is rewritten during the review has its new change read", async () => {
  const { world, wiring } = aCalmWorld();
  const pull = Object.assign(open(world, "pull"), { draft: false });
  const codeThatIs = (nature, name) => ({
    ...pull.head.code,
    name,
    nature,
    lines: [`run("${name}", "${nature}");`],
  });
  Object.assign(pull.head, { ci: "passed", code: codeThatIs("sound", "code1") });
  const { main } = wiring.models;
  const { ask } = main;
  main.ask = (request) => {
    main.ask = ask;
    pull.head.code = codeThatIs("buggy", "code2");
    world.moveTip(pull.base);
    return ask(request);
  };
  const { plan } = await settlePull(await Steward.open({ ...wiring, isWatching: false }), pull.number);
  expect([pull.state, plan.standing.decision]).toEqual(["open", "request-changes"]);
});
