import type { Issue } from "../domain/issue.ts";
import { DAY } from "../engine/backoff.ts";
import type { RepositoryRecord } from "../engine/repository-record.ts";

export type FirstSight = RepositoryRecord["issuesFirstSeen"];

const isOld = (time: string, seenAt: string) => Date.parse(time) < Date.parse(seenAt) - DAY;

/** Later activity hides how idle an issue was, so the old ones that were still active are listed. */
export function firstSight(open: Issue[], now: Date): NonNullable<FirstSight> {
  const at = now.toISOString();
  const active = open.filter(({ createdAt, updatedAt }) => isOld(createdAt, at) && !isOld(updatedAt, at));
  return { at, active: active.map(({ number }) => number) };
}

/** Whether it had been idle for over a day when Reeve first came. Before any first sight, that is now. */
export function isDormant(issue: Issue, sight: FirstSight, now: Date): boolean {
  const { at, active } = sight ?? firstSight([issue], now);
  return isOld(issue.createdAt, at) && !active.includes(issue.number);
}

/** Dormant, and untouched since: nobody can have opted it in. */
export function isUntouched(issue: Issue, sight: FirstSight, now: Date): boolean {
  return isOld(issue.updatedAt, sight?.at ?? now.toISOString());
}
