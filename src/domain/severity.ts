/** Worst first. */
export const SEVERITIES = ["blocker", "major", "minor", "nit"] as const;
