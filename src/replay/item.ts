import { isSameAccount } from "../domain/account.ts";
import type { Finding } from "../domain/finding.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import type { Usage } from "../domain/review.ts";
import type { Tier } from "../domain/trust.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import type { Reviewer } from "./reviewer.ts";

/** What Reeve would have done. `unknown`: there is no finished review to say. */
export const ACTIONS = ["merge", "hold", "close", "unknown"] as const;
export type Action = (typeof ACTIONS)[number];

/** What people did. `rejected`: closed by a maintainer. `dropped`: closed by its author or a bot. */
export const OUTCOMES = ["merged", "reverted", "rejected", "dropped"] as const;
export type Outcome = (typeof OUTCOMES)[number];

type Hold = { condition: string; why: string };

/** One pull request or commit, with Reeve's decision beside people's. */
export type ReplayItem = {
  /** The pull request's number, or the commit's full id. */
  id: string;
  title: string;
  url: string | null;
  author: string | null;
  /** The author's at the time, where it was worked out. */
  tier: Tier | null;
  endedAt: string;
  decision: Decision;
  reason: string;
  findings: Finding[];
  action: Action;
  outcome: Outcome;
  /** Reeve itself merged or closed it, and nobody has undone that, so the outcome is no word of people's. */
  endedByReeve?: true;
  holds: Hold[];
  /** The conditions that could not be reconstructed. They neither hold it nor count as met. */
  unknown: string[];
  /** Why the change or its review is missing, where another run may get it. */
  fault: string | null;
  /** Of its review, whichever run paid for it. */
  usage: Usage;
};

/** Ended pull requests or commits, ready to be played any number of times. */
export type Replayable = {
  size: number;
  /** What the reader should know about this history. */
  notes: string[];
  /** Some of it could not be read, and is left out. */
  hasGaps: boolean;
  /** The policy's `budget.dollarsPerDay`. Absent where no model is ever asked. */
  dollarsPerDay?: number;
  /** Those of `merge.rules` and `merge.freeze`. Absent where no gate is met. */
  ownConditions?: string[];
  /** Oldest first. A review that the store holds is never made again. */
  play(reviewer: Reviewer): AsyncIterable<ReplayItem>;
};

export function outcomeOf({ pull, ending }: PullSnapshot, isReverted: boolean): Outcome {
  if (pull.state === "merged") return isReverted ? "reverted" : "merged";
  return ending?.by?.isBot || isSameAccount(ending?.by ?? null, pull.author) ? "dropped" : "rejected";
}

/** It asks for a person only because no model has finished reading. */
export function isUnsettled({ decision, findings, review }: Verdict): boolean {
  const isUnread = review === null || review.failure !== null;
  return decision === "needs-human" && isUnread && !findings.some(({ needsPerson }) => needsPerson);
}
