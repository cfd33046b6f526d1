// What every forge refuses for the same reason, in the same words.

import { ServiceError, UsageError } from "../../domain/errors.ts";
import type { PullSign } from "../../domain/pull-sign.ts";
import type { ItemAddress, Outcome } from "./port.ts";

export const DONE: Outcome = { done: true };
export const notDone = (refusal: string): Outcome => ({ done: false, refusal });
export const refused = (refusal: string) => ({ result: "refused", refusal }) as const;

/** Advice, by the words in which a forge refuses. The first match counts. */
export type Cures = [words: RegExp, cure: string][];
export const cureFor = (said: string, cures: Cures) => cures.find(([words]) => words.test(said))?.[1];

export const CANNOT_UPDATE = {
  moved: "A push came first, so its branch was not updated.",
  conflict: "It conflicts with the target branch. Its author has to merge that branch in.",
  forbidden:
    "Reeve may not push to its branch. Its author can allow edits by maintainers, or merge the target branch in.",
};

export function noSuchBranch(slug: string, branch: string): UsageError {
  return new UsageError({
    place: slug,
    problem: `there is no branch ${JSON.stringify(branch)}`,
    cure: "Name one that exists, and no pattern.",
  });
}

export function noSuchItem(
  slug: string,
  kind: ItemAddress["kind"],
  number: unknown,
  sign: PullSign = "#",
): UsageError {
  const [wanted, other] = kind === "issue" ? ["issue", "a pull request"] : ["pull request", "an issue"];
  return new UsageError({
    place: `${slug}${sign}${number}`,
    problem: `there is no such ${wanted}`,
    cure: `Check the number: it may be ${other}'s.`,
  });
}

export function movedWhileRead(slug: string, number: number, sign: PullSign = "#"): ServiceError {
  const message = `${slug}${sign}${number} was pushed to or retargeted while it was being read.`;
  return new ServiceError({ message, transient: true });
}
