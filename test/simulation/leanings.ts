import type { Settings } from "./settings.ts";

type Leaned = Partial<Omit<Settings, "budget">> & { budget?: Partial<Settings["budget"]> };

/** One pull request that would merge, were it not for what the leaning adds. */
const SOUND: Leaned = {
  opens: ["pull"],
  acts: 0,
  firstKinds: ["plain"],
  isAllSound: true,
  modelFaultRate: 0,
  hasPolicyFile: false,
  mishapRate: 0,
  isBrokenAtFirst: false,
};
const doing = (...firstActs: string[]): Leaned => ({ acts: firstActs.length, firstActs });

const ALL = {
  "a retarget": { ...SOUND, ...doing("a retarget"), ciPace: "slow", isDefaultAhead: false },
  "a switch of mode": { ...doing("a switch of mode"), hasPolicyFile: true },
  "one call a day": { opens: ["issue", "issue"], acts: 1, budget: { callsPerDay: 1 } },
  thanks: { opens: ["issue"], ...doing("thanks", "thanks") },
  "replies among faults": {
    opens: ["issue", "issue", "issue"],
    acts: 0,
    workers: 3,
    hosts: "replicas and a poller",
    faultRate: 0.35,
    modelFaultRate: 0,
    budget: {},
  },
  "a crowded issue": {
    opens: ["issue"],
    ...doing("a second person who answers every reply", "a question", "a question"),
    modelFaultRate: 0,
  },
  "an answer among faults": { opens: ["pull"], ...doing("a /reeve explain"), faultRate: 0.2 },
  "a rename and a caller": { ...SOUND, opens: ["pull", "pull"], firstKinds: ["rename", "caller"] },
  "a line for updates": {
    opens: ["pull", "pull", "pull"],
    isAllSound: true,
    acts: 3,
    modelFaultRate: 0,
    mishapRate: 0.4,
  },
  "a broken target": {
    ...SOUND,
    firstKinds: ["prose"],
    isBrokenAtFirst: true,
    behindRate: 1,
    ciRunsOnTargets: true,
    ciTestsTheMerge: false,
  },
  "a repair": { ...SOUND, firstKinds: ["repair"], isBrokenAtFirst: true, behindRate: 0, acts: 1 },
  "a repaired target": {
    ...SOUND,
    ...doing("a push that breaks the target", "a rebase", "a push that repairs the target"),
    ciPace: "slow",
    ciRunsOnTargets: true,
  },
  "an approval before an update": {
    ...SOUND,
    ...doing("a maintainer's /reeve approve", "a new caller on the target"),
    firstKinds: ["archive named as a picture"],
    ciPace: "slow",
  },
  "an approval before a rewrite": {
    ...SOUND,
    ...doing("a maintainer's /reeve approve", "a rewritten target"),
    firstKinds: ["archive named as a picture"],
    ciPace: "slow",
  },
  "late tests": {
    ...SOUND,
    mergedBefore: 2,
    ciRunsOnTargets: false,
    mishapRate: 1,
    mishaps: { "the tests start late": 5, "the tests never come": 1, "the tests start after an hour": 1 },
  },
  "an empty commit": {
    ...SOUND,
    ...doing("an empty commit"),
    firstKinds: ["breakage"],
    behindRate: 0,
    mergedBefore: 0,
    ciRunsOnTargets: false,
    ciTestsTheMerge: false,
    testsOnProse: "absent",
    // Reeve remembers a failure that it has seen, so the commit has to come before its first look.
    hosts: "two pollers",
    ciPace: "instant",
    faultRate: 0,
    budget: {},
  },
  "skipped checks": { ...SOUND, behindRate: 0, mishapRate: 1, mishaps: { "every check is skipped": 1 } },
  "checks for another target": {
    ...SOUND,
    ...doing("a retarget"),
    isDefaultAhead: true,
    behindRate: 1,
    ciTestsTheMerge: true,
    ciPace: "slow",
  },
  "checks for another pull request": {
    ...SOUND,
    ...doing("another with the same head"),
    isDefaultAhead: true,
    behindRate: 1,
    mergedBefore: 0,
    ciTestsTheMerge: true,
    ciNamesEvents: true,
    ciPace: "slow",
    mishapRate: 0.5,
    mishaps: { "the tests never come": 1 },
  },
  "files that few read": {
    ...SOUND,
    firstKinds: [],
    kindsOfChange: {
      "lock entry": 1,
      "minified code": 1,
      "vendored code": 1,
      "archive named as a picture": 1,
    },
  },
  "an objection in prose": { ...SOUND, ...doing("an objection in prose"), ciPace: "slow" },
  "a change of mind": {
    ...SOUND,
    ...doing("an objection in prose", "a harmless remark with alarming words", "a withdrawal in prose"),
    ciPace: "slow",
    modelFaultRate: 0.2,
  },
  "an endless argument": {
    ...SOUND,
    ...doing("a stranger's comment", "the author's question for Reeve", "an author who answers every answer"),
    isAllBuggy: true,
    ciPace: "slow",
    faultRate: 0.2,
    budget: {},
  },
  "an argument on a tight budget": {
    ...SOUND,
    ...doing("a hold", "an author who answers every answer"),
    ciPace: "slow",
    budget: { callsPerDay: 16 },
  },
  "questions from all sides": {
    ...SOUND,
    isAllBuggy: true,
    modelFaultRate: 0.2,
    ...doing(
      "a bot's question for Reeve",
      "a maintainer's question for Reeve",
      "a stranger's question for Reeve",
      "a bot that answers every answer",
      "the author's word that it is done",
      "a maintainer who answers every answer",
      "an empty commit",
      "a push",
    ),
    ciPace: "slow",
    hosts: "replicas and a poller",
    faultRate: 0.2,
    budget: {},
  },
  "two processes": {
    ...SOUND,
    hosts: "two pollers",
    behindRate: 0,
    budget: {},
    isSlowToMerge: true,
    faultRate: 0,
    ciPace: "instant",
  },
  "an applied suggestion": {
    ...SOUND,
    ...doing("a /reeve apply", "a rebase"),
    isAllSound: false,
    isAllBuggy: true,
    budget: {},
    behindRate: 0,
  },
  "a lost store": { ...SOUND, losesStore: true },
  "a stack": { ...SOUND, ...doing("a stacked pull request"), ciPace: "slow" },
} satisfies Record<string, Leaned>;

const TRAINS: Leaned = {
  opens: ["pull", "pull", "pull"],
  train: { size: 3, retries: 1, timeoutMinutes: 60 },
  stormMs: 200_000,
  isAllSound: true,
  modelFaultRate: 0,
  budget: {},
};
const SOUND_TRAIN: Leaned = {
  ...SOUND,
  ...TRAINS,
  firstKinds: ["plain", "plain", "plain"],
  mergesPerDay: 50,
};

export const ON_TRAINS = {
  "trains among all else": { ...TRAINS, opens: ["pull", "pull", "pull", "pull"], forks: [4] },
  "a train among faults": { ...SOUND_TRAIN, acts: 2, faultRate: 0.2 },
  "a clash in a train": { ...SOUND_TRAIN, firstKinds: ["rename", "plain", "caller"] },
  "a flaky train": { ...SOUND_TRAIN, trainRuns: ["flaky", "flaky", "as usual", "flaky"] },
  "a silent train": { ...SOUND_TRAIN, trainRuns: ["silent"], firstKinds: ["rename", "plain", "caller"] },
  "a hold in mid-landing": { ...SOUND_TRAIN, midLanding: ["a hold"] },
  "anything in mid-landing": { ...SOUND_TRAIN, midLanding: ["", ""] },
  "a push to the target in mid-landing": { ...SOUND_TRAIN, midLanding: ["a rename on the target"] },
  "a wrong merge": { ...SOUND_TRAIN, wrongMerge: 2 },
  "forks in a train": {
    ...SOUND_TRAIN,
    ...doing(
      "a maintainer's approving review",
      "a push",
      "a maintainer's /reeve approve",
      "a maintainer's approving review",
    ),
    forks: [1, 2, 3],
  },
} satisfies Record<string, Leaned>;

export type Leaning = keyof typeof ALL | keyof typeof ON_TRAINS;

/** Short histories that lean on one weak spot, which a free mix would reach only now and then. */
export const LEANINGS: Record<Leaning, Leaned> = { ...ALL, ...ON_TRAINS };
