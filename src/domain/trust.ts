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
