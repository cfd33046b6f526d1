import type { Forge } from "../adapters/forge/port.ts";
import type { PullRequest } from "../domain/pull.ts";
import { isSameSubject, type PullRecord, type Subject } from "./record.ts";

const KEPT_HEADS = 100;

type Updater = Pick<Forge, "ci" | "merges">;

/**
 * The earlier heads whose approvals and commands hold for this one: Reeve updated each from the target,
 * and the patch stayed as it was.
 */
export async function updatedFrom(
  { inspection: earlier, update }: PullRecord,
  pull: PullRequest,
  now: { patch: string; code: string },
  forge: Updater,
): Promise<string[]> {
  const { head, base } = pull;
  if (earlier?.subject.base !== base) return [];
  const { updatedFrom: known = [], subject } = earlier;
  if (subject.head === head) return earlier.code === now.code ? known : [];
  if (update?.head !== subject.head || earlier.patch !== now.patch) return [];
  return (await isResultOf(update, pull, forge)) ? [...known, update.head].slice(-KEPT_HEADS) : [];
}

/** Whether the head stands where that update would have put it. Only its patch tells whether it is the same change. */
async function isResultOf(
  update: NonNullable<PullRecord["update"]>,
  pull: PullRequest,
  { ci, merges }: Updater,
): Promise<boolean> {
  const isTarget = (commit: string | undefined) => commit === update.onto || commit === pull.baseCommit;
  if (merges?.updatesByRebase) return isTarget((await ci?.divergence(pull, () => true))?.mergeBase);
  const [first, second, third] = (await ci?.parents(pull.head)) ?? [];
  return first === update.head && isTarget(second) && !third;
}

/** Whether what was said of `commit` holds for the head. */
export function standsFor({ inspection }: PullRecord, commit: string | null, head: string): boolean {
  const carried = inspection?.subject.head === head ? inspection.updatedFrom : undefined;
  return commit === head || (commit !== null && carried?.includes(commit) === true);
}

/** Whether a command that was given for one subject covers another. */
export function reaches(record: PullRecord, given: Subject, subject: Subject): boolean {
  return (
    standsFor(record, given.head, subject.head) && isSameSubject({ ...given, head: subject.head }, subject)
  );
}
