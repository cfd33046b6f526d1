import type { Forge, Tree } from "../../src/adapters/forge/port.ts";
import { ServiceError } from "../../src/domain/errors.ts";
import { pullBranchesOn } from "./forge-branches.ts";
import { ciOn } from "./forge-ci.ts";
import { branchesOn } from "./forge-trains.ts";
import { APP_ID, writesOn } from "./forge-writes.ts";
import type { Link } from "./link.ts";
import type { Witness } from "./oracle/witness.ts";
import { policyFile } from "./policy.ts";
import type { Commit } from "./world/git.ts";
import { type Issue, type Item, MAINTAINER, type Pull, REEVE } from "./world/items.ts";
import { DEFAULT_BRANCH } from "./world/target.ts";
import { diffOf, issueSnapshot, listedIssue, listedPull, pullSnapshot } from "./world/views.ts";
import type { World } from "./world/world.ts";

export const REPOSITORY = {
  host: "forge.example",
  repository: { id: "1", owner: "acme", name: "widgets", defaultBranch: DEFAULT_BRANCH },
};

const POLICY = ".github/reeve.yml";
const NO_FILES = {
  paths: async () => [],
  read: async () => undefined,
  contents: async () => ({ files: new Map(), leftOut: new Map() }),
};

/** As much of the port as the loop calls. Whatever else it calls is a TypeError, and so a breach. */
export function forgeOn(world: World, link: Link, witness: Witness): Forge {
  const read = <T>(name: string, item: Item | undefined, effect: () => T) =>
    link.call({ kind: "read", name, item }, effect);
  const pullAt = (number: number) => world.items[number - 1] as Pull;
  const writes = writesOn(world, link, witness);

  function defaultBranch(): Tree {
    witness.readsPolicy();
    const { isAutonomous } = world;
    return {
      commit: world.tips[DEFAULT_BRANCH].id,
      list: async (folder) => (folder === ".github" ? ["reeve.yml"] : []),
      read: (path) =>
        read(path, undefined, () =>
          path === POLICY ? Buffer.from(policyFile(world, isAutonomous)) : undefined,
        ),
    };
  }

  const pulls: Partial<Forge["pulls"]> = {
    listOpen: () =>
      read("pulls", undefined, () =>
        world.pulls.filter(({ state }) => state === "open").map((pull) => listedPull(world, pull)),
      ),
    endedSince: (time) =>
      read("pulls", undefined, () =>
        world.pulls.flatMap((pull) => {
          const { number, state, updatedAt } = listedPull(world, pull);
          const endedAt = pull.ending?.at ?? updatedAt;
          const isListed = state !== "open" && Date.parse(updatedAt) >= Date.parse(time);
          return isListed ? { number, endedAt, updatedAt, isMerged: state === "merged" } : [];
        }),
      ),
    snapshot: (number) =>
      read("snapshot", pullAt(number), () => pullSnapshot(world, witness.looksAt(pullAt(number)))),
    change: ({ number, head, base, title, body }) =>
      read("change", pullAt(number), () => {
        const pull = pullAt(number);
        if (pull.head.id !== head || pull.base !== base)
          throw new ServiceError({ message: "The pull request has moved.", transient: true });
        const change = world.changeOf(pull);
        witness.fetches(pull, change.patch);
        const reader =
          ({ tree }: Commit) =>
          (path: string) =>
            read(path, pull, () =>
              tree.has(path) ? Buffer.from(tree.get(path) as string, "latin1") : undefined,
            );
        return {
          title,
          description: body,
          target: base,
          diff: diffOf(change.edits),
          readBefore: reader(change.base),
          readAfter: reader(pull.head),
        };
      }),
    newestFrom: (branch) => read(`pull from ${branch}`, undefined, () => pullFrom(branch)),
    changedSince: ({ number }, { id }) =>
      read("timeline", pullAt(number), () => {
        const { head, base, description } = pullAt(number).changed;
        return { head: head > Number(id), base: base > Number(id), description: description > Number(id) };
      }),
  };

  const listing = (state: Issue["state"]) => () =>
    read(`${state} issues`, undefined, () =>
      world.issues.filter((issue) => issue.state === state).map(listedIssue),
    );
  const issues: Partial<Forge["issues"]> = {
    listOpen: listing("open"),
    listRecentlyClosed: listing("closed"),
    snapshot(number) {
      const issue = world.items[number - 1] as Issue;
      return read("snapshot", issue, () => issueSnapshot(witness.looksAt(issue)));
    },
    search: () => read("search", undefined, () => []),
  };

  function pullFrom(branch: string) {
    const pull = world.pulls.find(({ headBranch }) => headBranch === branch);
    return pull && world.without !== "spent-branch" ? listedPull(world, pull) : undefined;
  }

  async function* recentComments() {
    if (world.without === "lost-store") return;
    yield* await read("recent comments", undefined, () =>
      world.items
        .flatMap(({ kind, number, comments }) =>
          comments.map((comment) => ({ ...comment, item: { kind, number } })),
        )
        .sort((one, other) => Number(other.id) - Number(one.id)),
    );
  }

  return {
    ...writes,
    ci: ciOn(world, link),
    comments: { ...writes.comments, recent: recentComments },
    pullBranches: pullBranchesOn(world, link),
    branches: branchesOn(world, link),
    startsCi: true,
    ...REPOSITORY,
    dialect: "github",
    self: REEVE,
    appId: APP_ID,
    files: {
      defaultBranch: () => read("default branch", undefined, defaultBranch),
      linkTo: (commit, path) => `https://forge.example/acme/widgets/blob/${commit}/${path}`,
      commits: () => read("commits", undefined, () => []),
      sources: (commit) => ({
        ...NO_FILES,
        read: (path) =>
          read(path, undefined, () => {
            const text = world.commits.get(commit)?.tree.get(path);
            return text === undefined ? undefined : Buffer.from(text, "latin1");
          }),
      }),
    },
    people: {
      permission: ({ id }) => read("permission", undefined, () => (id === MAINTAINER.id ? "write" : "read")),
    },
    pulls: { ...pulls, ...writes.pulls },
    issues: { ...issues, ...writes.issues },
    labels: { ...writes.labels, list: () => read("labels", undefined, () => []) },
    pause: { isOn: () => read("pause", undefined, () => false) },
  } as Forge;
}
