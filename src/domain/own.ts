import { type Account, isSameAccount } from "./account.ts";
import type { Check } from "./pull.ts";

export const VERDICT_CHECK = "Agent Review Verdict";
/** The topic in the marker of Reeve's one comment on a pull request. */
export const REVIEW_TOPIC = "review";

/** Whom Reeve acts as on a forge. */
export type Identity = { self: Account; appId: string | undefined };

type Written = { author: Account | null; body: string };

export const MARKER_START = "<!-- reeve:";

/** The hidden first line of everything that Reeve writes. */
export function marker(topic: string): string {
  return `${MARKER_START}${topic} -->`;
}

/** The topic of the marker that a text starts with, whoever wrote it. */
export function topicOf(body: string): string | undefined {
  return body.startsWith(MARKER_START)
    ? /^(.{1,200}?) -->/.exec(body.slice(MARKER_START.length))?.[1]
    : undefined;
}

/** Anyone can paste a marker, and Reeve may share a person's account: it takes both to be Reeve's. */
export function isOwn({ author, body }: Written, { self }: Identity, topic?: string): boolean {
  return isSameAccount(author, self) && body.startsWith(topic === undefined ? MARKER_START : marker(topic));
}

export function isVerdictName(name: string): boolean {
  return name.toLowerCase() === VERDICT_CHECK.toLowerCase();
}

export function isOwnCheck(check: Check, { self, appId }: Identity): boolean {
  if (!isVerdictName(check.name)) return false;
  if (appId !== undefined) return check.appId === appId;
  return check.kind === "status" && (check.creator === undefined || isSameAccount(check.creator, self));
}
