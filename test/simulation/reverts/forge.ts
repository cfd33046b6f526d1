// A check that runs only on the target, and the forge's calls for what follows a merge.
import type { Reverts } from "../../../src/adapters/forge/port.ts";
import { revertBranch } from "../../../src/domain/revert-branch.ts";
import type { Link } from "../link.ts";
import { type Run, startCi } from "../world/ci.ts";
import { type Commit, differences, firstParents, withEdits } from "../world/git.ts";
import { type Pull, REEVE } from "../world/items.ts";
import { listedPull } from "../world/views.ts";
import type { World } from "../world/world.ts";

export const CHECK = "smoke";

/** What is true of the merges in one history, beyond the world. */
export class Aftermath {
  readonly world: World;
  /** The files that fail the check. No pull request's own CI shows that. */
  readonly faulty = new Set<string>();
  readonly results = new Map<Commit, Run["state"][]>();
  readonly rerun = new Set<Commit>();
  /** Each revert, with what it undoes. */
  readonly reverts = new Map<Pull, Pull>();
  readonly orders: { pull: Pull; id: string }[] = [];
  readonly canRerun: boolean;

  constructor(world: World) {
    this.world = world;
    this.canRerun = world.dice.chance(0.6);
  }

  /** A first run may be left out, as in a train, or fail by chance. */
  test(commit: Commit, isFirst = true): void {
    const { clock, dice, journal } = this.world;
    if (isFirst && dice.chance(0.2)) return;
    const { now } = clock;
    const run = { name: CHECK, tree: commit.tree, state: "in_progress", startedAt: now, updatedAt: now };
    commit.runs = [...commit.runs.filter(({ name }) => String(name) !== CHECK), run as Run];
    const isFlaky = isFirst && dice.chance(0.15);
    clock.after(dice.between(1_000, 40_000), () => {
      const state = isFlaky || [...this.faulty].some((path) => commit.tree.has(path)) ? "failure" : "success";
      Object.assign(run, { state, updatedAt: clock.now });
      this.results.set(commit, [...this.resultsOn(commit), state]);
      journal.say("ci", `${commit.id.slice(0, 7)}: ${CHECK}: ${state}`);
    });
  }

  resultsOn(commit: Commit): Run["state"][] {
    return this.results.get(commit) ?? [];
  }

  revertsOf(pull: Pull): Pull[] {
    return [...this.reverts].flatMap(([revert, undone]) => (undone === pull ? [revert] : []));
  }

  /** The check passed just before the merge, and failed every time that it ran on it. */
  isSingledOut({ ending }: Pull): boolean {
    const commit = this.world.commits.get(ending.commit);
    const own = this.resultsOn(commit);
    const hasFailed = own.length >= (this.rerun.has(commit) ? 2 : 1) && !own.includes("success");
    return hasFailed && this.resultsOn(commit.parents[0]).at(-1) === "success";
  }
}

export function revertsOn(after: Aftermath, link: Link): Reverts {
  const { world } = after;
  const { journal } = world;
  const read = <T>(name: string, effect: () => T) => link.call({ kind: "read", name }, effect);
  const at = (number: number) => world.items[number - 1] as Pull;

  function open(pull: Pull, before: string, commit: string, title: string) {
    const earlier = after.revertsOf(pull);
    const orders = after.orders.filter((order) => order.pull === pull).length;
    const must = (holds: boolean, rule: string) => journal.require(holds, rule, `#${pull.number}`);
    must(!earlier.some(({ state }) => state !== "closed"), "one revert at a time");
    must(earlier.length <= orders, "a closed revert comes back only on request");
    must(orders > 0 || after.isSingledOut(pull), "only what the evidence singles out is reverted");
    must(orders > 0 || world.isAutonomous, "assist reverts only on request");

    const tip = world.tips[pull.base];
    const edits = differences(world.commits.get(commit).tree, world.commits.get(before).tree);
    const paths = edits.filter((edit) => tip.tree.get(edit.path) !== edit.before).map(({ path }) => path);
    journal.count(
      paths.length > 0 ? "a revert that conflicts" : `a revert, ${orders ? "on request" : "unasked"}`,
    );
    if (paths.length > 0) return { result: "conflict", paths } as const;
    const head = world.commit([tip], withEdits(tip.tree, edits));
    const revert: Pull = {
      ...pull,
      ...{ number: world.items.length + 1, state: "open", author: REEVE, title, ending: undefined },
      ...{ head, heads: [head], headBranch: revertBranch(pull.number, earlier.length + 1) },
      ...{ labels: [], comments: [], said: [], reviews: [], threads: [], reopenedBy: [] },
      ...{ createdAt: world.time(), updatedAt: world.time(), pushedAt: world.clock.now },
      changed: { head: 0, headByPerson: 0, base: 0, description: 0 },
    };
    world.items.push(revert);
    after.reverts.set(revert, pull);
    startCi(world, head, revert);
    world.announce(revert);
    return { result: "opened" } as const;
  }

  return {
    line: (from, limit, until) =>
      read("line", () => {
        const line = firstParents(world.tips[from.replace("refs/heads/", "")] ?? world.commits.get(from));
        return line
          .slice(0, Math.min(limit, line.findIndex(({ id }) => id === until) + 1 || limit))
          .map(({ id, parents }) => ({ id, parents: parents.map((one) => one.id), message: id }));
      }),
    messages: () => read("messages", () => []),
    rerun: (id, checks) =>
      link.call({ kind: "write", name: `rerun ${id.slice(0, 7)}` }, () => {
        if (!after.canRerun) return [];
        const commit = world.commits.get(id);
        journal.require(!after.rerun.has(commit), "a re-run is asked for once", id);
        journal.count("a re-run");
        after.rerun.add(commit);
        after.test(commit, false);
        return checks;
      }),
    find: ({ number }) =>
      read("revert", () => {
        const revert = after.revertsOf(at(number)).at(-1);
        return revert && listedPull(world, revert);
      }),
    open: ({ pull: { number }, before, commit, title }) =>
      link.call({ kind: "post", name: "revert", item: at(number) }, () =>
        open(at(number), before, commit, title),
      ),
  };
}
