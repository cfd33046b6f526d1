import type { Account } from "../domain/account.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import type { PullSnapshot, Thread } from "../domain/pull.ts";
import { withoutObeyedHold } from "./holds.ts";
import { type Heard, hear, type Reader, type Remark, remarksOf, timeOf } from "./remarks.ts";
import { standingConcerns } from "./tracks.ts";

/** The resolved and the outdated threads, without what Reeve wrote in them. */
export function closedThreads({ threads }: PullSnapshot, identity: Identity): Thread[] {
  return threads
    .filter(({ resolved, outdated }) => resolved || outdated)
    .map((thread) => ({ ...thread, comments: thread.comments.filter((one) => !isOwn(one, identity)) }));
}

/**
 * What people said in threads that are resolved or outdated, and have taken back neither there nor in the
 * `conversation`. The author can bring about both states, so neither a push nor their resolving clears an
 * objection, and nobody's resolving clears a hold.
 */
export function lingeringConcerns(
  threads: Thread[],
  conversation: Remark[],
  pullAuthor: Account | null,
  read: Reader,
): Heard[] {
  const concerns = threads.flatMap((thread) =>
    standingConcerns(remarksOf(thread.comments.map(withoutObeyedHold), []), pullAuthor, read).filter(
      ({ reading }) =>
        reading.isHold || (!isResolvedByOther(thread, pullAuthor) && reading.verdict === "blocking"),
    ),
  );
  const releasedAt = new Map(concerns.map(({ author }) => [author?.id, 0]));
  for (const remark of conversation) {
    const id = remark.author?.id;
    const latest = releasedAt.get(id);
    if (latest !== undefined && hear(remark, "human", read).reading.isRelease)
      releasedAt.set(id, Math.max(latest, timeOf(remark.writtenAt)));
  }
  return concerns.filter(({ author, at }) => timeOf(at) >= (releasedAt.get(author?.id) ?? 0));
}

function isResolvedByOther({ resolved, resolvedBy }: Thread, pullAuthor: Account | null): boolean {
  return resolved && resolvedBy !== null && (resolvedBy === undefined || resolvedBy !== pullAuthor?.id);
}
