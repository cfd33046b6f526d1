import { abilityOf, type Forge, type Wording } from "../adapters/forge/port.ts";
import type { Change } from "../domain/change.ts";
import { UsageError } from "../domain/errors.ts";
import type { Check, PullSnapshot } from "../domain/pull.ts";
import type { PastPull } from "./past.ts";

/** An edit this near the end may well announce it. */
const LAST_WORDS_MS = 60 * 60_000;

/** The time as of which the reviewer reads titles and descriptions. `since`: when the last head stood. */
export function wordingTime(since: string, endedAt: string): string {
  const [first, last] = [Date.parse(since), Date.parse(endedAt)];
  return new Date(Math.min(last, Math.max(first, last - LAST_WORDS_MS))).toISOString();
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

/** With its title and description as they stood. */
export type WordedPull = PastPull & { wording: Wording };

const timesOf = ({ since, endedAt }: PastPull) => ({ at: wordingTime(since, endedAt), endedAt });

export async function withWording(forge: Forge, past: PastPull): Promise<WordedPull> {
  const { number } = past.snapshot.pull;
  const wording = await abilityOf(forge, "history").wording({ kind: "pull", number, ...timesOf(past) });
  return { ...past, wording };
}

/** What the gate is shown. */
export function beforeTheEnd({ snapshot, endedAt, wording: { title, body = "" } }: WordedPull): PullSnapshot {
  return asOf({ ...snapshot, pull: { ...snapshot.pull, title, body } }, endedAt);
}

/** What the review is shown. A check's summary can be rewritten after the end, so there are none. */
export function forTheReviewer(snapshot: PullSnapshot): PullSnapshot {
  return { ...snapshot, comments: [], reviews: [], threads: [], checks: [] };
}

export async function changeAsItStood(forge: Forge, { snapshot, wording }: WordedPull): Promise<Change> {
  return { ...(await forge.pulls.change(snapshot.pull)), title: wording.title, description: wording.body };
}

/** A forge whose issues are as they stood while the pull request was open. */
export function forgeAsItStood(forge: Forge, past: PastPull): Forge {
  const times = timesOf(past);
  const { issues } = forge;
  if (!issues) return forge;
  const snapshot: typeof issues.snapshot = async (number) => {
    const { issue } = await issues.snapshot(number);
    if (Date.parse(issue.createdAt) > Date.parse(times.at))
      throw new UsageError({ place: `#${number}`, problem: "it was opened later", cure: "Do without it." });
    const { title, body = "" } = await abilityOf(forge, "history").wording({
      kind: "issue",
      number,
      ...times,
    });
    return {
      issue: { ...issue, title, body, state: "open", labels: [], commentCount: 0, updatedAt: times.at },
      comments: [],
      reopenedBy: [],
      closedBy: undefined,
    };
  };
  return { ...forge, issues: { ...issues, snapshot } };
}
