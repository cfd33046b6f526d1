import type { Category } from "../domain/change.ts";
import { count } from "../text/words.ts";
import { DAY_MS, type Model, type Move, NEUTRAL, type Outcome } from "./career.ts";

const HALF_LIFE_DAYS = 240;
const DECLINED_COST = 5;
const REJECTED_COST = 15;

/** The work that counts in one week, in weighted lines. So trust takes time, whatever the volume. */
const WEEKLY_WORK = 100;
/** This much work closes 63% of the gap to 100. */
const WORK_SCALE = 800;
const TRIVIAL_LINES = 10;
const TRIVIAL_WEIGHT = 0.5;
const SENSITIVE_WEIGHT = 1.25;
/** An author's title chooses between the first four, so they weigh the same: wording must not earn trust. */
const CATEGORY_WEIGHTS: Record<Category, number> = {
  security: 1,
  bugfix: 1,
  feature: 1,
  other: 1,
  docs: 0.5,
  aesthetic: 0.4,
  dependency: 0.3,
};

export function fadedTowardNeutral(score: number, days: number): number {
  return NEUTRAL + (score - NEUTRAL) * 0.5 ** (days / HALF_LIFE_DAYS);
}

export function defaultModel(): Model {
  const workByWeek = new Map<number, number>();

  function merged(score: number, outcome: Outcome): Move {
    const week = weekOf(outcome.at);
    const earlier = workByWeek.get(week) ?? 0;
    const work = workOf(outcome);
    const counted = Math.min(work, WEEKLY_WORK - earlier);
    // Reverted work keeps its share of the week, or a revert could raise what came after it.
    workByWeek.set(week, earlier + counted);
    if (outcome.undoing) return { score, why: outcome.undoing === "revert" ? "a revert" : "reverted" };
    const gap = 100 - Math.max(score, NEUTRAL);
    const facts = [
      `merged, ${outcome.category}, ${count(outcome.lines, "line")}`,
      ...(outcome.isSensitive ? ["sensitive"] : []),
      ...(counted < work ? ["held to the week's limit"] : []),
    ];
    return { score: score + gap * (1 - Math.exp(-counted / WORK_SCALE)), why: facts.join(", ") };
  }

  return {
    faded: fadedTowardNeutral,
    after(score, outcome) {
      switch (outcome.result) {
        case "merged":
          return merged(score, outcome);
        case "declined":
          return { score: score - DECLINED_COST, why: "closed with objections standing" };
        case "rejected":
          // A good record must not pay for a run of abuse, so half of it goes too.
          return {
            score: Math.min(score, (score + NEUTRAL) / 2) - REJECTED_COST,
            why: "closed as spam, malicious or out of scope",
          };
        case "dropped":
          return { score, why: "closed through nobody's fault" };
      }
    },
  };
}

/** In proportion to the lines, so that ten small pull requests are worth no more than one that holds them all. */
function workOf({ lines, category, isSensitive }: Outcome): number {
  const size = lines <= TRIVIAL_LINES ? lines * TRIVIAL_WEIGHT : lines;
  return size * CATEGORY_WEIGHTS[category] * (isSensitive ? SENSITIVE_WEIGHT : 1);
}

/** Weeks start on Monday, UTC. Day 0 was a Thursday. */
const weekOf = (at: string) => Math.floor((Date.parse(at) / DAY_MS + 3) / 7);
