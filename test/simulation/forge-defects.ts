import type { Forge, Tree } from "../../src/adapters/forge/port.ts";
import type { Comment } from "../../src/domain/comment.ts";
import type { Pull } from "./world/items.ts";
import type { World } from "./world/world.ts";

type Defect = (forge: Forge, world: World) => Forge;

const CACHE_MS = 60_000;

const ignoresExpectedHead: Defect = (forge) => ({
  ...forge,
  merges: {
    ...forge.merges,
    merge: (number, expected) => forge.merges.merge(number, { ...expected, head: undefined }),
  },
});

/** The look before a merge or a close gets the policy that was read for the decision. */
const cachesPolicy: Defect = (forge, { clock }) => {
  let cached: { tree: Tree; at: number } | undefined;
  async function defaultBranch() {
    if (!cached || clock.now - cached.at > CACHE_MS)
      cached = { tree: await forge.files.defaultBranch(), at: clock.now };
    return cached.tree;
  }
  return { ...forge, files: { ...forge.files, defaultBranch } };
};

/** A pull request keeps the name of its first target, so a review is not tied to the true one. */
const hidesRetargets: Defect = (forge, world) => {
  const at = (number: number) => world.items[number - 1] as Pull;
  const disguised = <T extends { number: number }>(pull: T) => ({ ...pull, base: at(pull.number).firstBase });
  return {
    ...forge,
    pulls: {
      ...forge.pulls,
      listOpen: async () => (await forge.pulls.listOpen()).map(disguised),
      async snapshot(number) {
        const snapshot = await forge.pulls.snapshot(number);
        return { ...snapshot, pull: disguised(snapshot.pull) };
      },
      change: (pull) => forge.pulls.change({ ...pull, base: at(pull.number).base }),
    },
    merges: {
      ...forge.merges,
      merge: (number, expected) => forge.merges.merge(number, { ...expected, base: at(number).base }),
    },
  };
};

/** A comment that Reeve removes is gone only for Reeve. */
const keepsRemovedComments: Defect = (forge, { removed }) => ({
  ...forge,
  comments: { ...forge.comments, remove: async (id) => void removed.add(id) },
  issues: {
    ...forge.issues,
    async snapshot(number) {
      const snapshot = await forge.issues.snapshot(number);
      return { ...snapshot, comments: snapshot.comments.filter(({ id }) => !removed.has(id)) };
    },
  },
});

/** Reeve's answers do not say what they answer, so only the store could count them. */
const hidesWhatIsAnswered: Defect = (forge) => {
  const blurred = (comments: Comment[]) =>
    comments.map((one) => ({ ...one, body: one.body.replace("<!-- reeve:answer ", "<!-- reeve:answer x") }));
  async function snapshot(number: number) {
    const { comments, threads, ...rest } = await forge.pulls.snapshot(number);
    return {
      ...rest,
      comments: blurred(comments),
      threads: threads.map((thread) => ({ ...thread, comments: blurred(thread.comments) })),
    };
  }
  return { ...forge, pulls: { ...forge.pulls, snapshot } };
};

const callsEveryoneAMaintainer: Defect = (forge) => ({
  ...forge,
  people: { ...forge.people, permission: async () => "write" },
});

const callsAllTreesEqual: Defect = ({ branches, ...forge }) => ({
  ...forge,
  branches: {
    ...branches,
    treeOf: async () => "tree",
    tip: (branch) => branches.tip(branch).then((tip) => tip && { ...tip, tree: "tree" }),
    async build(request) {
      const outcome = await branches.build(request);
      if (outcome.result !== "built") return outcome;
      return { ...outcome, cars: outcome.cars.map((car) => ({ ...car, tree: "tree" })) };
    },
  },
});

const swallowsTrainNotices: Defect = (forge) => ({
  ...forge,
  comments: {
    ...forge.comments,
    async create(item, body) {
      if (!body.startsWith("<!-- reeve:train")) await forge.comments.create(item, body);
    },
  },
});

/** A branch that Reeve removes is gone only for Reeve. */
const keepsRemovedBranches: Defect = ({ branches, ...forge }, { removed }) => ({
  ...forge,
  branches: {
    ...branches,
    remove: async (branch) => void removed.add(branch),
    list: async (prefix) => (await branches.list(prefix)).filter((branch) => !removed.has(branch)),
  },
});

/** Each train shows the checks of its first pull request. */
const borrowsChecks: Defect = (forge, { trains }) => ({
  ...forge,
  ci: {
    ...forge.ci,
    checks: (id) => forge.ci.checks(trains.find(({ commit }) => commit.id === id)?.cars[0].head.id ?? id),
  },
});

/** Once a train has failed, every later one shows its checks. */
const repeatsFailure: Defect = (forge, { trains }) => ({
  ...forge,
  ci: {
    ...forge.ci,
    checks(id) {
      const failed = trains.find(({ commit }) => commit.runs.some(({ state }) => state === "failure"));
      return forge.ci.checks(failed && trains.some(({ commit }) => commit.id === id) ? failed.commit.id : id);
    },
  },
});

/** By the guard that each defeats. */
export const FORGE_DEFECTS: Record<string, Defect> = {
  "expected-head": ignoresExpectedHead,
  "last-look": cachesPolicy,
  "verdict-target": hidesRetargets,
  "answer-caps": hidesWhatIsAnswered,
  "authors-share": callsEveryoneAMaintainer,
  "doubled-replies": keepsRemovedComments,
  "train-trees": callsAllTreesEqual,
  "train-notices": swallowsTrainNotices,
  "train-branches": keepsRemovedBranches,
  "train-checks": borrowsChecks,
  "train-retries": repeatsFailure,
};
