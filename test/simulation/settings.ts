import type { Dice } from "./dice.ts";
import { LEANINGS, type Leaning, ON_TRAINS } from "./leanings.ts";
import { MISHAPS, type Mishap } from "./world/ci.ts";
import type { Kind } from "./world/project.ts";

export const MOST_REPLIES = 3;

export const ROOMY = {
  callsPerDay: 2000,
  callsPerAuthorPerDay: 400,
  callsPerStrangerPerDay: 60,
  dollarsPerDay: 50,
  dollarsPerAuthorPerDay: 15,
  dollarsPerReview: 5,
};
/** Each leaves room for one whole review a day, or no history could settle. */
const TIGHT = [
  { callsPerDay: 4 },
  { callsPerAuthorPerDay: 4 },
  { callsPerStrangerPerDay: 1 },
  { dollarsPerDay: 0.24 },
  { dollarsPerAuthorPerDay: 0.24 },
  { dollarsPerReview: 0.12 },
];

const KINDS_OF_CHANGE: Partial<Record<Kind, number>> = {
  plain: 10,
  prose: 3,
  caller: 4,
  rename: 4,
  breakage: 2,
  "lock entry": 1,
  "minified code": 1,
  "vendored code": 1,
  picture: 2,
  "archive named as a picture": 1,
};

function drawFreely(dice: Dice) {
  return {
    workers: dice.between(2, 3),
    /** Replicas take jobs from a queue, and a poller is a `reeve run --watch`. Two pollers share only the store. */
    hosts: dice.weighted({ replicas: 6, "replicas and a poller": 3, "two pollers": 1 }),
    opens: dice.pick<("pull" | "issue")[]>([
      ["pull"],
      ["pull"],
      ["pull", "pull"],
      ["pull", "pull"],
      ["pull", "issue"],
      ["issue"],
      ["issue"],
      ["issue", "issue"],
    ]),
    acts: dice.between(2, 9),
    /** What people most likely do first, in this order. */
    firstActs: [] as string[],
    faultRate: dice.pick([0, 0.03, 0.08, 0.2]),
    modelFaultRate: dice.pick([0, 0.2, 0.5]),
    /** Otherwise the policy is given as with `--config`, and nobody can switch its mode. */
    hasPolicyFile: dice.chance(0.1),
    approves: dice.chance(0.3),
    closesOnCompletion: dice.chance(0.8),
    mergesPerDay: dice.pick([1, 50, 50]),
    budget: { ...ROOMY, ...(dice.chance(0.5) && dice.pick(TIGHT)) },
    /** The first pull request's author is blocked, and after the storm the store is emptied. */
    losesStore: false,
    isSlowToMerge: dice.chance(0.1),
    isSlowToUpdate: dice.chance(0.3),

    kindsOfChange: KINDS_OF_CHANGE,
    /** Of the first changes, in this order. */
    firstKinds: [] as Kind[],
    isAllSound: false,
    /** It outranks `isAllSound`, and gives Reeve a finding to argue about. */
    isAllBuggy: false,
    /** The share of pull requests that are behind when they are opened. */
    behindRate: 0.25,
    isDefaultAhead: dice.chance(0.4),
    isBrokenAtFirst: dice.chance(0.08),
    /** How many pull requests were merged before the history begins. */
    mergedBefore: dice.pick([0, 2, 5, 5]),

    /** Otherwise CI tests the head alone. */
    ciTestsTheMerge: dice.chance(0.5),
    /** A check says whether a push or a pull request started it. */
    ciNamesEvents: false,
    ciRunsOnTargets: dice.chance(0.85),
    /** On a pull request, slow checks outlast the storm. */
    ciPace: dice.weighted<"instant" | "quick" | "slow">({ instant: 3, quick: 2 }),
    testsOnProse: dice.pick(["run", "absent", "skipped"]),
    hasDocsCheck: dice.chance(0.3),
    mishapRate: dice.pick([0, 0, 0.25, 0.6]),
    mishaps: MISHAPS as Partial<Record<Mishap, number>>,

    stormMs: 70_000,
    train: undefined as { size: number; retries: number; timeoutMinutes: number } | undefined,
    /** The numbers of the pull requests that come from forks. */
    forks: [] as number[],
    /** What befalls the first trains in CI, in this order. */
    trainRuns: [] as ("as usual" | "flaky" | "silent")[],
    /** What people do to a train's last car once its first has merged, in this order. */
    midLanding: [] as string[],
    /** Which of Reeve's merges, from 1, the forge gets wrong. */
    wrongMerge: 0,
  };
}

export type Settings = ReturnType<typeof drawFreely>;

const TRAIN_NAMES = Object.keys(ON_TRAINS) as Leaning[];
const NAMES = (Object.keys(LEANINGS) as Leaning[]).filter((name) => !TRAIN_NAMES.includes(name));

/** Every other seed takes the next leaning, so that a short run has some of each. Every tenth has trains. */
export function leaningOf(seed: number): Leaning | undefined {
  if (seed % 2 === 1) return NAMES[(seed >> 1) % NAMES.length];
  return seed > 0 && seed % 10 === 0 ? TRAIN_NAMES[(seed / 10) % TRAIN_NAMES.length] : undefined;
}

/** Histories differ in kind, since a fault that strikes in all of them hides what lies behind it. */
export function drawSettings(dice: Dice, seed: number): Settings {
  const [free, leaning] = [drawFreely(dice), leaningOf(seed)];
  const { budget, ...leaned } = structuredClone<(typeof LEANINGS)[Leaning]>(leaning ? LEANINGS[leaning] : {});
  return { ...free, ...leaned, ...(budget && { budget: { ...ROOMY, ...budget } }) };
}
