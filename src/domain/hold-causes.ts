/** Why a pull request was held, as the figures count it. Each is stored, so none may be renamed. */
export const HOLD_CAUSES = {
  findings: "Reeve asked for changes",
  unwanted: "Reeve advised closing it",
  decision: "Reeve left the decision to a maintainer",
  admission: "Its author needed a maintainer's first look",
  fault: "Reeve could not review it",
  checks: "Checks failed or were missing",
  untested: "CI had not tested what would merge",
  "on-hold": "Someone put it on hold",
  objection: "Someone objected, or asked a question",
  branch: "Its target branch, or another pull request",
  conflicts: "Conflicts",
  protection: "Branch protection",
  limits: "Size, sensitive paths, code owners or trust",
  "own-work": "Reeve wrote it, so a person must approve",
  rules: "A rule of the policy",
  freeze: "A freeze, or the daily cap",
  queue: "The merge queue or train",
  store: "The store was lost",
} as const;
export type HoldCause = keyof typeof HOLD_CAUSES;

/** On a condition of the gate, for all its leaves. */
export type Caused = { cause?: HoldCause };
