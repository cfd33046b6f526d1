import { expect, test } from "vitest";
import { aCalmWorld } from "../../test/simulation/wiring.ts";
import { MAINTAINER } from "../../test/simulation/world/items.ts";
import { open } from "../../test/simulation/world/opening.ts";
import { say } from "../../test/simulation/world/people.ts";
import { changed } from "../../test/simulation/world/project.ts";
import { rewriteTarget } from "../../test/simulation/world/target.ts";
import { ServiceError } from "../domain/errors.ts";
import { RepoContext } from "../engine/repo-context.ts";
import { settlePull } from "./item.ts";

/** A sound change, on top of a commit of the target that is buggy. */
function aPullOnABug() {
  const { world, wiring } = aCalmWorld();
  Object.assign(world.settings, { firstKinds: ["plain"], isAllSound: true, behindRate: 0 });
  const tip = world.tips.develop;
  world.tips.develop = world.commit([tip], changed(world, tip.tree, 9, "plain", "buggy"));
  const pull = Object.assign(open(world, "pull"), { draft: false });
  const settle = async ({ isReadable = true } = {}) => {
    const { forge } = wiring;
    const failing = () => Promise.reject(new ServiceError({ message: "It is down.", transient: true }));
    const pulls = { ...forge.pulls, change: isReadable ? forge.pulls.change : failing };
    const repo = await RepoContext.open({ ...wiring, forge: { ...forge, pulls }, isWatching: false });
    const { plan } = await settlePull(repo, pull.number);
    return [pull.state, plan.reviewState.decision];
  };
  return { world, wiring, pull, settle };
}

test("a target that is rewritten during the review has its new change read", async () => {
  const { world, wiring, pull, settle } = aPullOnABug();
  const { main } = wiring.models;
  const { ask } = main;
  main.ask = (request) => {
    main.ask = ask;
    rewriteTarget(world, pull);
    return ask(request);
  };
  expect(await settle()).toEqual(["open", "request-changes"]);
});

test.each([
  ["before", false, true, "request-changes"],
  ["after", true, false, "needs-human"],
  ["before and after", false, false, "needs-human"],
])(
  "an approval lapses if the target is rewritten, and the change is unreadable %s",
  async (_, before, after, decision) => {
    const { world, pull, settle } = aPullOnABug();
    say(world, pull, MAINTAINER, "hold");
    say(world, pull, MAINTAINER, "approve");
    expect(await settle({ isReadable: before })).toEqual(["open", "approve"]);

    rewriteTarget(world, pull);
    say(world, pull, MAINTAINER, "unhold");
    expect(await settle({ isReadable: after })).toEqual(["open", decision]);

    say(world, pull, MAINTAINER, "approve");
    expect(await settle({ isReadable: after })).toEqual(["merged", "approve"]);
  },
);
