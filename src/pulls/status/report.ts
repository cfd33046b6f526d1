import type { Reading } from "../../comments/reading.ts";
import { cureOf, type Move, type Priority, type Unmet } from "../../domain/condition.ts";
import type { Problem } from "../../domain/problem.ts";
import type { PullState } from "../../domain/pull-state.ts";

/** An unmet condition that holds a merge by anyone. */
export type Blocker = Unmet & { priority: Exclude<Priority, "P3"> };

/** One remark, as the report shows it. */
export type Quote = {
  login: string;
  at: string;
  url: string;
  verdict: Reading["verdict"];
  /** The words that decided the verdict. */
  words: string;
  opening: string;
  /** Empty unless it blocks. */
  problems: Problem[];
};

/** Reeve's review comment, read back only to be shown. */
export type OwnReview = {
  login: string;
  url: string;
  /** As the comment spells it, such as `REQUEST CHANGES`. */
  decision: string | undefined;
  commit: string | undefined;
  isForOlderCommit: boolean;
  findings: Problem[];
  suggestions: Problem[];
};

export type CommentAnalysis = {
  total: number;
  /** The newest word of all the bots, or of each. */
  ci: { latest: Quote; superseded: number }[];
  /** Bots whose last word was blocking, and was superseded by another bot's. */
  outspokenBots: string[];
  human: { total: number; latest: Quote | undefined; objections: Quote[] };
  own: OwnReview[];
};

/** Plain data. Any text in it may be a stranger's. */
export type Report = Pick<PullState, "checks" | "conflicts" | "reviewDecision"> & {
  pull: Pick<PullState["pull"], "number" | "title" | "url" | "state" | "draft" | "base" | "headBranch"> & {
    author: string | undefined;
  };
  priority: Priority;
  ready: boolean;
  move: Move;
  recommendation: string;
  /** Worst first. */
  blockers: Blocker[];
  stances: { login: string; state: string }[];
  /** Undefined when the source holds neither comments nor reviews. */
  comments: CommentAnalysis | undefined;
  /** Remarks that may or may not be objections. They do not block. */
  worthALook: Quote[];
  notKnown: string[];
  nextSteps: string[];
};

/** A report gives a cure for each blocker, also for one that needs only time. */
export function cureIn(blocker: Unmet): string {
  return (
    cureOf(blocker) || (blocker.move === "ci" ? `Wait for ${blocker.source}.` : "Ask again in a moment.")
  );
}
