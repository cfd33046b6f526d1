import type { Ci } from "../../src/adapters/forge/port.ts";
import type { CiHistory } from "../../src/domain/pull.ts";
import type { Link } from "./link.ts";
import { type Commit, compare, differences, firstParents, mergeBase } from "./world/git.ts";
import type { Pull } from "./world/items.ts";
import { checksOf } from "./world/views.ts";
import type { World } from "./world/world.ts";

/** How many merged pull requests, and how many of a branch's commits, the forge tells of. */
export const REMEMBERED = 5;

export const lastLanded = ({ landed }: World, base: string) =>
  landed.filter(({ branch }) => branch === base).slice(-REMEMBERED);

export function ciOn(world: World, link: Link): Ci {
  const pullAt = (number: number) => world.items[number - 1] as Pull;
  const at = (id: string) => world.commits.get(id) as Commit;
  const read = <T>(name: string, item: Pull | undefined, effect: () => T) =>
    link.call({ kind: "read", name, item }, effect);
  const checksOn = (all: Pick<Commit, "runs">[], guard: string) =>
    world.without === guard ? [] : all.map((one) => checksOf(world, one));

  function history(pull: Pull, head: string, base: string, baseCommit: string): CiHistory {
    const earlier = [...new Set(pull.heads)].filter(({ id }) => id !== head);
    const retargetedAt = world.without === "retarget" ? undefined : pull.retargetedAt;
    return {
      earlierHeads: checksOn(earlier, "earlier-heads"),
      merged: checksOn(lastLanded(world, base).toReversed(), "usual-checks"),
      target: checksOn(firstParents(at(baseCommit)).slice(0, REMEMBERED), "red-target"),
      holdsTip: mergeBase(at(baseCommit), at(head)).id === baseCommit,
      retargetedAt: retargetedAt === undefined ? undefined : new Date(retargetedAt).toISOString(),
    };
  }

  return {
    history: ({ number, head, base, baseCommit }) =>
      read("CI's history", pullAt(number), () => history(pullAt(number), head, base, baseCommit)),
    checks: (id) => read("checks", undefined, () => checksOf(world, at(id))),
    divergence: ({ number, head, baseCommit }, matters) =>
      read("divergence", pullAt(number), () => {
        const { base } = compare(at(baseCommit), at(head));
        const since = differences(base.tree, at(baseCommit).tree);
        return { mergeBase: base.id, isBehind: since.some(({ path }) => matters(path)) };
      }),
    parents: (id) => read("parents", undefined, () => at(id).parents.map((parent) => parent.id)),
  };
}
