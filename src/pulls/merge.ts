import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type MergeOutcome, unsupported } from "../adapters/forge/port.ts";
import { utcDay } from "../budget/caps.ts";
import type { PullRequest } from "../domain/pull.ts";
import { HOUR } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Written } from "../engine/loop.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { type FreezeWindow, freezeAt } from "../policy/freeze-windows.ts";
import type { Write } from "./effects.ts";
import { hasLapsed, MergeLock, type PullRecord, type Subject, subjectOf } from "./record.ts";
import { refused } from "./refusals.ts";

/** `confirm` rejects if the last look no longer holds. `released` are the locks whose merges that look shows. */
type LastLook = { confirm(): Promise<void>; released: MergeLock[]; freeze: FreezeWindow[] };

const LOCKED_OUT = { outcome: "refused", detail: "Another merge came first." } as const;

export async function merge(
  { head, baseCommit, method, maxPerDay }: Write & { kind: "merge" },
  pull: PullRequest,
  wiring: Wiring,
  { confirm, released, freeze }: LastLook,
): Promise<Written<PullRecord>> {
  const lock = await takeLock(wiring, pull, { maxPerDay, released });
  if (!lock) return LOCKED_OUT;
  await confirm().catch(async (error: unknown) => {
    await releaseLock(wiring, lock, false);
    throw error;
  });
  // In a store that holds writes back, saving can show that a rival took the lock first.
  if (wiring.store.flush && !(await load(wiring)).some(isSame(lock))) return LOCKED_OUT;
  // The last look may be up to a minute old.
  if (freezeAt(freeze, wiring.now())) {
    await releaseLock(wiring, lock, false);
    return { outcome: "refused", detail: "A freeze began first." };
  }
  // A push can land after the last look. Given the reviewed head, the forge merges nothing else.
  const request = { head, base: pull.base, method, baseCommit };
  const outcome = (await wiring.forge.merges?.merge(pull.number, request)) ?? unsupported("merge");
  return afterMerge(outcome, { subject: subjectOf(pull), turn: lock }, wiring);
}

/** Takes in the forge's answer to a merge, which may come on a later visit. */
export async function afterMerge(
  outcome: MergeOutcome,
  { subject, turn: lock }: { subject: Subject; turn: MergeLock },
  wiring: Wiring,
): Promise<Written<PullRecord>> {
  if (outcome.result === "pending") {
    // The lock stays, since another merge would change what this one lands on.
    const pendingMerge = { id: outcome.id, subject, turn: { ...lock, isPending: true } } as const;
    await replaceLock(wiring, lock, [pendingMerge.turn]);
    const detail = "The forge is still merging it.";
    return { outcome: "begun", detail, update: (record) => ({ ...record, pendingMerge }) };
  }
  await releaseLock(wiring, lock, outcome.result === "merged" || outcome.result === "queued");
  switch (outcome.result) {
    case "queued":
      return {
        outcome: "done",
        detail: "It is in the merge queue.",
        update: (record) => ({ ...record, queued: subject }),
      };
    case "merged":
      return { outcome: "done" };
    case "refused":
      return refused("merge", outcome.refusal, subject, wiring);
    case "moved":
      return { outcome: "refused", detail: "A push, a retarget or a move of the target came first." };
    case "later":
      return { outcome: "refused", detail: "The forge is not ready to merge it yet." };
  }
}

/** Today's, and those of the hour before. */
export const MergeLocks = z.object({ format: z.literal(1), turns: z.array(MergeLock) });

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "merges"), { schema: MergeLocks, empty: { format: 1, turns: [] } });

const load = async (wiring: Wiring) => (await documentOf(wiring).load()).value.turns;

async function amend(wiring: Wiring, change: (locks: MergeLock[]) => MergeLock[]): Promise<MergeLock[]> {
  return (await documentOf(wiring).amend((all) => ({ ...all, turns: change(all.turns) }))).value.turns;
}

const isSame = (one: MergeLock) => (other: MergeLock) =>
  one.id === other.id && one.number === other.number && one.at === other.at;

function othersOfTheDay(locks: MergeLock[], number: number, now: Date): number {
  const midnight = Date.parse(utcDay(now));
  const others = locks.filter((lock) => lock.number !== number && lock.at >= midnight);
  return new Set(others.map((lock) => lock.number)).size;
}

export async function otherMergesToday(wiring: Wiring, number: number): Promise<number> {
  return othersOfTheDay(await load(wiring), number, wiring.now());
}

/** Whether a merge into that branch may have been sent, and has no result yet. */
export async function isBeingMergedInto(wiring: Wiring, branch: string): Promise<boolean> {
  const locks = await load(wiring);
  return locks.some((lock) => lock.branch === branch && !lock.isOver && !hasLapsed(lock, wiring.now()));
}

/** A look that follows this call shows whatever was merged under these locks. */
export async function releasedLocks(wiring: Wiring): Promise<MergeLock[]> {
  return (await load(wiring)).filter((lock) => lock.isOver || hasLapsed(lock, wiring.now()));
}

/**
 * Gives a branch to one merge at a time, over all runs that share the store. Undefined: not now. Only the
 * locks that were `released` before the last look may have come first, since any other can have moved the branch.
 */
export async function takeLock(
  wiring: Wiring,
  { number, base }: PullRequest,
  { maxPerDay, released }: { maxPerDay: number; released: MergeLock[] },
): Promise<MergeLock | undefined> {
  const now = wiring.now();
  const lock = { id: randomUUID(), branch: base, number, at: now.getTime(), isOver: false };
  // A lock of the same pull request is a rival too: Gitea makes a commit for each call that overlaps.
  const isRival = (other: MergeLock) =>
    (other.branch === base || other.number === number) && !released.some(isSame(other));
  const oldestKept = Date.parse(utcDay(now)) - HOUR;
  const locks = await amend(wiring, (all) =>
    all.some(isRival) || othersOfTheDay(all, number, now) >= maxPerDay
      ? all
      : [...all.filter(({ at }) => at >= oldestKept), lock],
  );
  return locks.some(isSame(lock)) ? lock : undefined;
}

async function replaceLock(wiring: Wiring, lock: MergeLock, by: MergeLock[]): Promise<void> {
  await amend(wiring, (locks) => [...locks.filter((other) => !isSame(lock)(other)), ...by]);
}

/** With `counts`, it stays on record for the daily cap. */
export function releaseLock(wiring: Wiring, lock: MergeLock, counts: boolean): Promise<void> {
  return replaceLock(wiring, lock, counts ? [{ ...lock, isOver: true }] : []);
}

/** Frees the branch at once if the run that merged this pull request was cut off before it could do so. */
export async function releaseLocksOf(wiring: Wiring, number: number): Promise<void> {
  await amend(wiring, (locks) =>
    locks.map((lock) => (lock.number === number ? { ...lock, isOver: true } : lock)),
  );
}
