import { expect, test } from "vitest";
import { aCalmWorld } from "../../test/simulation/wiring.ts";
import { AUTHORS, MAINTAINER, STRANGER } from "../../test/simulation/world/items.ts";
import { open } from "../../test/simulation/world/opening.ts";
import { say } from "../../test/simulation/world/people.ts";
import { changed } from "../../test/simulation/world/project.ts";
import { RepoContext } from "../engine/repo-context.ts";
import { holders } from "./commands/hold.ts";
import { settlePull } from "./item.ts";
import { pullRecord } from "./record.ts";

/** A pull request that would merge, were nothing done to it. */
function aSoundPull() {
  const { world, wiring } = aCalmWorld();
  Object.assign(world.settings, { firstKinds: ["plain"], isAllSound: true, behindRate: 0 });
  const pull = Object.assign(open(world, "pull"), { draft: false, author: AUTHORS[0] });
  const settle = async () => {
    const repo = await RepoContext.open({ ...wiring, isWatching: false });
    const settled = await settlePull(repo, pull.number);
    return { ...settled, record: (await pullRecord(wiring, pull.number).load()).value };
  };
  const says = (by, ...commands) => {
    for (const command of commands) {
      world.clock.now += 1_000;
      say(world, pull, by, command);
    }
  };
  return { world, pull, settle, says };
}

const times = (count, ...commands) => Array(count).fill(commands).flat();

test.each([
  ["a stranger", STRANGER, ["unhold", "hold", "approve"], 121],
  ["the author", AUTHORS[0], ["hold", "unhold"], 241],
])("a flood of commands by %s is bounded, and leaves a maintainer's hold", async (_, by, commands, most) => {
  const { pull, settle, says } = aSoundPull();
  says(MAINTAINER, "hold");
  says(by, ...times(150, ...commands));
  const { record } = await settle();
  expect(record.commands).toHaveLength(most);
  expect([pull.state, holders(record)]).toEqual(["open", ["maintainer"]]);
  expect((await settle()).done).toEqual([]);

  says(MAINTAINER, "unhold");
  await settle();
  expect(pull.state).toBe("merged");
});

test("a maintainer's flood drops no hold, and no dropped unhold is taken again", async () => {
  const { pull, settle, says } = aSoundPull();
  says(MAINTAINER, ...times(150, "hold", "unhold"));
  says(AUTHORS[0], "hold");
  says(MAINTAINER, ...times(150, "hold"));
  const { record } = await settle();
  expect(record.commands).toHaveLength(241);
  expect((await settle()).done).toEqual([]);
  expect([pull.state, holders(record)]).toEqual(["open", ["author", "maintainer"]]);
});

test("a hold that is edited into an old comment counts after a flood", async () => {
  const { world, pull, settle, says } = aSoundPull();
  says(MAINTAINER, "chat");
  const [old] = pull.comments;
  says(AUTHORS[0], "hold");
  says(STRANGER, ...times(150, "unhold"));
  await settle();
  Object.assign(old, { body: "/reeve hold", editedAt: new Date(world.clock.now).toISOString() });
  expect(holders((await settle()).record)).toEqual(["author", "maintainer"]);
});

test("an objection that later ones have pushed out of the record still stands", async () => {
  const { world, pull, settle } = aSoundPull();
  const base = world.tips.develop;
  const trees = Array.from({ length: 22 }, () => changed(world, base.tree, pull.number, "plain", "buggy"));
  for (const tree of trees) {
    world.push(pull, world.commit([base], tree));
    await settle();
  }
  world.push(pull, world.commit([base], trees[0]));
  const { done, record } = await settle();
  expect(record.reviews).toHaveLength(20);
  expect(record.decided.decision).toBe("request-changes");
  expect(done.filter(({ usage }) => usage?.calls).map(({ key }) => key)).not.toContainEqual(
    expect.stringMatching(/^review:/),
  );
});
