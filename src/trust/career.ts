import type { Entry, History } from "./history.ts";
import type { Undoing } from "./reverts.ts";

export const NEUTRAL = 50;
export const DAY_MS = 86_400_000;

export type Outcome = Entry & {
  /** Set when it comes from a repository that shares its ledger. */
  repository?: string;
  undoing?: Undoing;
};

/** What a score is made from: a history, with the reverts and the shared ledgers worked in. */
export type Career = Omit<History, "entries"> & { entries: Outcome[] };

/** A new score, and the reason for it. */
export type Move = { score: number; why: string };

/** One way to turn outcomes into a score. It is made anew for each career, and is given them oldest first. */
export type Model = {
  after(score: number, outcome: Outcome): Move;
  /** What is left of a score after some days. */
  faded(score: number, days: number): number;
};
