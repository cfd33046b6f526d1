import type { Category } from "./change.ts";

/** Best first. */
export const TIERS = ["veteran", "established", "neutral", "probation", "untrusted"] as const;
export type Tier = (typeof TIERS)[number];

export function isAtLeast(tier: Tier, least: Tier): boolean {
  return TIERS.indexOf(tier) <= TIERS.indexOf(least);
}

export type Trust = {
  score: number;
  tier: Tier;
  /** A maintainer's word, which outranks the score in admission. */
  mark: "vouched" | "blocked" | undefined;
};

/** How a pull request ended. */
export type PullOutcome = {
  number: number;
  at: string;
  /**
   * `rejected`: closed as spam, malicious or out of scope. `declined`: closed by a maintainer with
   * objections standing. `dropped`: closed for any other reason, which is nobody's fault.
   */
  result: "merged" | "rejected" | "declined" | "dropped";
  category: Category;
  /** Changed lines, not counting lock files, generated files and white space. */
  lines: number;
  isSensitive: boolean;
  /** The commit that it landed as. */
  commit?: string;
};
