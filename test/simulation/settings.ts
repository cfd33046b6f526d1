import { Policy } from "../../src/policy/schema.ts";
import type { Dice } from "./dice.ts";

export const MOST_REPLIES = 3;
export const MOST_LINES = 10;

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

/** Short histories that lean on one weak spot, which a free mix would reach only now and then. */
const LEANINGS = [
  { opens: ["pull"], acts: 1, favouriteAct: "a retarget", hasSlowCi: true },
  { acts: 1, favouriteAct: "a switch of mode", hasPolicyFile: true },
  { opens: ["issue", "issue"], acts: 1, budget: { ...ROOMY, callsPerDay: 1 } },
  { opens: ["issue"], acts: 2, favouriteAct: "thanks" },
  { opens: ["pull"], acts: 1, favouriteAct: "a /reeve explain", faultRate: 0.2 },
] as const;

export type Settings = ReturnType<typeof drawSettings>;

/** Histories differ in kind, since a fault that strikes in all of them hides what lies behind it. */
export function drawSettings(dice: Dice) {
  return {
    workers: dice.between(2, 3),
    /** A `reeve run --watch`, which holds no lease, works beside the replicas. */
    hasPoller: dice.chance(0.3),
    opens: dice.pick([
      ["pull"],
      ["pull"],
      ["pull", "pull"],
      ["pull", "pull"],
      ["pull", "issue"],
      ["issue"],
      ["issue"],
      ["issue", "issue"],
    ] as const),
    acts: dice.between(2, 9),
    faultRate: dice.pick([0, 0.03, 0.08, 0.2]),
    modelFaultRate: dice.pick([0, 0.2, 0.5]),
    /** Otherwise the policy is given as with `--config`, and nobody can switch its mode. */
    hasPolicyFile: dice.chance(0.1),
    approves: dice.chance(0.3),
    closesOnCompletion: dice.chance(0.8),
    mergesPerDay: dice.pick([1, 50, 50]),
    budget: { ...ROOMY, ...(dice.chance(0.5) && dice.pick(TIGHT)) },
    favouriteAct: undefined as string | undefined,
    hasSlowCi: false,
    ...(dice.chance(0.35) && dice.pick(LEANINGS)),
  };
}

export const givenPolicy = (settings: Settings) => Policy.parse(JSON.parse(policyFile(settings, true)));

export function policyFile(settings: Settings, isAutonomous: boolean): string {
  return JSON.stringify({
    mode: isAutonomous ? "autonomous" : "assist",
    abilities: { approve: settings.approves },
    admission: { everyone: true },
    merge: { minTier: "untrusted", maxLines: MOST_LINES, maxPerDay: settings.mergesPerDay },
    issues: { closeOnCompletion: settings.closesOnCompletion },
    commentHandling: { maxCommentCount: MOST_REPLIES },
    budget: settings.budget,
  });
}
