/** How hard a model thinks. */
export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export const upToHigh = (effort: Effort) => (effort === "xhigh" || effort === "max" ? "high" : effort);
export const fromLow = (effort: Effort) => (effort === "none" || effort === "minimal" ? "low" : effort);

/** What to try when a model does not know a level. Not all take the outer ones. */
export const NEARER: Partial<Record<Effort, Effort>> = {
  max: "xhigh",
  xhigh: "high",
  none: "minimal",
  minimal: "low",
};
