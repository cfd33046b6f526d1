import { allOf, type Condition, type Replaying } from "../../domain/condition.ts";
import type { Caused } from "../../domain/hold-causes.ts";
import { onTrain } from "../train/condition.ts";
import { approved, sameHeadApproved } from "./approved.ts";
import { checksPassed } from "./checks.ts";
import type { GateFacts } from "./facts.ts";
import { noFixAtWork } from "./fixing.ts";
import { alone, noConflicts, open } from "./forge-state.ts";
import { notFrozen } from "./freeze.ts";
import { withinLimits } from "./limits.ts";
import { ownFix } from "./own-fix.ts";
import { allowedBranch, canEnqueue, dailyCap, notEjected, storeKept } from "./own-merge.ts";
import { protection } from "./protection.ts";
import { questionsAnswered } from "./questions.ts";
import { nobodyObjects, notHeld, nothingRaised, nothingUnread } from "./raised.ts";
import { rulesMet } from "./rules.ts";
import { tested } from "./tested.ts";

type Entry = Replaying &
  Caused & {
    check(facts: GateFacts): Condition;
    /** It is left out unless the policy fills this list. */
    setting?: "rules" | "freeze";
    /** For what matters only once the rest is known. What it gives replaces the result of `check`. */
    refine?(facts: GateFacts, rest: Condition): Condition | undefined;
  };

/** Every view is made from the conditions that are listed here. */
const CONDITIONS: Entry[] = [
  { check: open, countedAs: "draft" },
  { check: approved, basis: "verdict", countedAs: "review" },
  { check: sameHeadApproved, cause: "branch", basis: "moment" },
  { check: checksPassed, cause: "checks", basis: "checks" },
  { check: tested, cause: "untested", basis: "moment" },
  { check: notHeld, cause: "on-hold" },
  { check: noFixAtWork, basis: "moment" },
  { check: nobodyObjects, cause: "objection", basis: "words", countedAs: "changes-requested" },
  { check: nothingRaised, cause: "objection", refine: nothingUnread, basis: "words" },
  { check: questionsAnswered, cause: "objection", basis: "moment" },
  { check: allowedBranch, cause: "branch" },
  { check: noConflicts, cause: "conflicts", basis: "moment" },
  { check: protection, cause: "protection", basis: "moment" },
  { check: alone, cause: "branch", basis: "moment" },
  { check: notEjected, cause: "queue", refine: canEnqueue, basis: "moment" },
  { check: withinLimits, cause: "limits", basis: "verdict", countsParts: true },
  { check: ownFix, cause: "own-work" },
  { check: rulesMet, cause: "rules", setting: "rules", countsParts: true },
  { check: notFrozen, cause: "freeze", setting: "freeze" },
  { check: storeKept, cause: "store", basis: "moment" },
  { check: dailyCap, cause: "freeze", basis: "moment" },
];

const TRAIN: Replaying & Caused = { basis: "moment", cause: "queue" };

/** May this merge? Only a root that passes says yes. */
export function mergeGate(facts: GateFacts): Condition {
  const entries = CONDITIONS.flatMap(({ setting, ...entry }) =>
    setting && facts.policy.merge[setting].length === 0 ? [] : entry,
  );
  const parts = entries.map(
    ({ check, refine: _, ...replaying }): Condition => ({ ...replaying, ...check(facts) }),
  );
  const root = () => allOf("merge", "Every condition holds.", parts);
  for (const [index, { check: _, refine, ...replaying }] of entries.entries()) {
    const refined = refine?.(facts, root());
    if (refined) parts[index] = { ...replaying, ...refined };
  }
  if (facts.train) parts.push({ ...TRAIN, ...onTrain(facts, facts.train, root()) });
  return root();
}
