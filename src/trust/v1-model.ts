import type { Model } from "./career.ts";

const POINTS = { merged: 10, declined: -5, rejected: -15 };
/** The predecessor added it to any verdict, a bad one too. */
const BUGFIX_BONUS = 2;

export function v1Model(): Model {
  return {
    faded: (score) => score,
    after(score, { result, category, undoing }) {
      if (result === "dropped") return { score, why: "closed through nobody's fault" };
      if (result === "merged" && undoing)
        return { score, why: undoing === "revert" ? "a revert" : "reverted" };
      const bonus = category === "bugfix" ? BUGFIX_BONUS : 0;
      return { score: score + POINTS[result] + bonus, why: `${result}, ${category}` };
    },
  };
}
