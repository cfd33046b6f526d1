import { type PullSign, pullRef } from "../domain/pull-sign.ts";
import type { Tier, Trust } from "../domain/trust.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import { type Career, DAY_MS, type Move, NEUTRAL, type Outcome } from "./career.ts";
import { defaultModel, fadedTowardNeutral } from "./default-model.ts";
import type { Opening } from "./history.ts";
import { v1Model } from "./v1-model.ts";

/** One reason for the score. From 50, the points of all the steps add up to it. */
type Step = { at: string | undefined; points: number; why: string };
export type TrustScore = Trust & { steps: Step[] };

type Settings = Pick<TrustSettings, "model" | "issuers">;
type Event = { at: string; move(score: number): Move };

const MODELS = { default: defaultModel, v1: v1Model };
const FOREIGN_SHARE = 0.5;

export const TIER_FLOORS: [Tier, number][] = [
  ["veteran", 80],
  ["established", 60],
  ["neutral", 40],
  ["probation", 20],
];

const tenths = (value: number) => Math.round(value * 10) / 10 + 0;

/** Replays a career up to `now`. Between events a score only ever moves toward neutral. */
export function trustScoreOf(career: Career, settings: Settings, now: Date, sign?: PullSign): TrustScore {
  const model = MODELS[settings.model]();
  const steps: Step[] = [];
  let score = NEUTRAL;
  let clock = Number.NEGATIVE_INFINITY;
  const take = (at: string | undefined, move: Move) => {
    const next = Math.min(100, Math.max(0, move.score));
    steps.push({ at, points: tenths(tenths(next) - tenths(score)), why: move.why });
    score = next;
  };
  const waitUntil = (time: number) => {
    if (time <= clock) return;
    score = model.faded(score, (time - clock) / DAY_MS);
    clock = time;
  };

  for (const { at, move } of eventsOf(career, model.after, now, sign)) {
    waitUntil(Date.parse(at));
    take(at, move(score));
  }
  waitUntil(now.getTime());
  const faded = tenths(tenths(score) - steps.reduce((sum, { points }) => sum + points, NEUTRAL));
  if (faded !== 0) steps.push({ at: undefined, points: faded, why: "faded toward 50 with time" });

  const reference = bestReference(career, settings, now);
  // What happened here outranks another project's good word.
  if (reference && score >= NEUTRAL && reference.score > score) take(undefined, reference);
  if (career.mark === "blocked") take(undefined, { score: 0, why: "blocked by a maintainer" });

  const shown = tenths(score);
  const [tier] = TIER_FLOORS.find(([, floor]) => shown >= floor) ?? ["untrusted"];
  return { score: shown, tier, mark: career.mark, steps };
}

/** The score at even intervals, from just before the first entry to `now`. Empty if there is no entry. */
export function trendOf(career: Career, settings: Settings, now: Date, points: number): number[] {
  const first = trustScoreOf(career, settings, now).steps[0]?.at;
  if (first === undefined) return [];
  const start = Math.min(Date.parse(first), now.getTime()) - 1;
  const interval = (now.getTime() - start) / (points - 1);
  return Array.from({ length: points }, (_, index) => {
    return trustScoreOf(career, settings, new Date(Math.round(start + index * interval))).score;
  });
}

function eventsOf(
  career: Career,
  after: (score: number, outcome: Outcome) => Move,
  now: Date,
  sign?: PullSign,
): Event[] {
  const { opening, adjustment } = career;
  const events: Event[] = career.entries
    .filter((outcome) => !(opening && isInOpening(outcome, opening)))
    .sort((a, b) => a.number - b.number || (a.repository ?? "").localeCompare(b.repository ?? ""))
    .map((outcome) => ({
      at: outcome.at,
      move(score) {
        const move = after(score, outcome);
        return { ...move, why: `${nameOf(outcome, sign)} ${move.why}` };
      },
    }));
  if (adjustment) {
    const why = "a maintainer's adjustment, imported";
    events.push({ at: adjustment.at, move: (score) => ({ score: score + adjustment.points, why }) });
  }
  const past = events
    .filter(({ at }) => Date.parse(at) <= now.getTime())
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  if (!opening) return past;
  const move = () => ({ score: opening.score, why: `opening balance of ${opening.score}, imported` });
  return [{ at: opening.at, move }, ...past];
}

const nameOf = ({ repository = "", number }: Outcome, sign?: PullSign) =>
  number > 0 ? repository + pullRef(number, sign) : "(no number)";

/** The predecessor has already counted it. */
function isInOpening({ source, at, number, result, repository }: Outcome, opening: Opening): boolean {
  if (repository !== undefined) return false;
  // It gave the points at approval, so the merge that follows must not count again.
  if (source === "live") return result === "merged" && opening.pulls.includes(number);
  return Date.parse(at) <= Date.parse(opening.at) || opening.pulls.includes(number);
}

/** References are not added up, to each other or to the score, so they reach 75 at most. */
function bestReference({ references }: Career, { issuers }: Settings, now: Date): Move | undefined {
  const moves = references.flatMap(({ issuer, repository, score, issuedAt, expiresAt }) => {
    const accepted = issuers.find(({ key }) => key === issuer);
    if (!accepted || Date.parse(expiresAt) <= now.getTime()) return [];
    const days = Math.max(0, now.getTime() - Date.parse(issuedAt)) / DAY_MS;
    return {
      score: fadedTowardNeutral(NEUTRAL + (score - NEUTRAL) * FOREIGN_SHARE, days),
      why: `${score} in ${repository}, signed by ${accepted.name}, discounted, until ${expiresAt.slice(0, 10)}`,
    };
  });
  return moves.sort((a, b) => b.score - a.score || a.why.localeCompare(b.why))[0];
}
