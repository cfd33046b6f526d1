import type { Ci } from "../adapters/forge/port.ts";
import type { PullRequest } from "../domain/pull.ts";
import { isSameSubject, type PullRecord, type Subject } from "./record.ts";

const KEPT_HEADS = 100;

/**
 * The earlier heads whose approvals and commands hold for this one: Reeve merged the target into each,
 * and the patch stayed as it was.
 */
export async function updatedFrom(
  { inspection: earlier, update }: PullRecord,
  { head, base, baseCommit }: PullRequest,
  now: { patch: string; code: string },
  ci: Pick<Ci, "parents"> | undefined,
): Promise<string[]> {
  if (earlier?.subject.base !== base) return [];
  const { updatedFrom: known = [], subject } = earlier;
  if (subject.head === head) return earlier.code === now.code ? known : [];
  if (update?.head !== subject.head || earlier.patch !== now.patch) return [];
  const [first, second, third] = (await ci?.parents(head)) ?? [];
  const isOwnUpdate = first === update.head && (second === update.onto || second === baseCommit) && !third;
  return isOwnUpdate ? [...known, first].slice(-KEPT_HEADS) : [];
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
