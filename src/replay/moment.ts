import type { Check, PullSnapshot } from "../domain/pull.ts";

/** An edit this near the end may well announce it. */
const LAST_WORDS_MS = 60 * 60_000;

/** The time as of which the reviewer reads titles and descriptions. `since`: when the last head stood. */
export function wordingTime(since: string, endedAt: string): string {
  const [first, last] = [Date.parse(since), Date.parse(endedAt)];
  return new Date(Math.min(last, Math.max(first, last - LAST_WORDS_MS))).toISOString();
}

/** When a pull request first stood with its last head. A commit's date can be anything. */
export function standingSince(createdAt: string, headTime: string | undefined, endedAt: string): string {
  const isSound = headTime !== undefined && Date.parse(headTime) < Date.parse(endedAt);
  return isSound && Date.parse(headTime) > Date.parse(createdAt) ? headTime : createdAt;
}

/** An ended pull request as if still open, with only what had been said by then. */
export function asOf(snapshot: PullSnapshot, at: string): PullSnapshot {
  const isKnown = (...times: (string | null)[]) =>
    times.every((time) => time === null || Date.parse(time) <= Date.parse(at));
  const said = (comments: PullSnapshot["comments"]) =>
    comments.filter(({ createdAt, editedAt }) => isKnown(createdAt, editedAt));
  return {
    pull: { ...snapshot.pull, state: "open", labels: [], updatedAt: at },
    comments: said(snapshot.comments),
    reviews: snapshot.reviews.filter(({ submittedAt }) => isKnown(submittedAt)),
    threads: snapshot.threads
      .map((thread) => ({ ...thread, comments: said(thread.comments) }))
      .filter(({ comments }) => comments.length > 0),
    reviewDecision: "unknown",
    checks: finished(snapshot.checks),
    requiredChecks: [],
    conflicts: "unknown",
    protection: "unknown",
    stacked: false,
    reopenedBy: snapshot.reopenedBy,
    ending: undefined,
    queue: { isEnabled: false },
  };
}

/** Ending a pull request cancels its checks, or leaves them pending. Undefined: their result is lost. */
function finished(checks: Check[] | undefined): Check[] | undefined {
  const isCutShort = ({ state, detail }: Check) => state === "pending" || /^(cancelled|stale)$/i.test(detail);
  if (!checks?.some(isCutShort)) return checks;
  const rest = checks.filter((check) => !isCutShort(check));
  return rest.some(({ state }) => state === "failed") ? rest : undefined;
}
