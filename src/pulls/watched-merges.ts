// The merges whose target is being watched. The watching itself is done by `reverts/`.
import { z } from "zod";
import { HOUR } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import type { PullFacts } from "./facts.ts";

/** From the merge on. It also keeps an upgrade, or a long outage, from bringing up old merges. */
export const WATCH_LASTS = 6 * HOUR;
const MOST_WATCHED = 200;

const WatchedMerge = z.object({
  number: z.number(),
  base: z.string(),
  commit: z.string(),
  at: z.number(),
  /** It stays listed until its time is up, since it may still be a suspect for another's failure. */
  isOver: z.boolean(),
  /** It ended with a comment, which stands for the merges that share its failure too. */
  hasReported: z.boolean().optional(),
});
export type WatchedMerge = z.infer<typeof WatchedMerge>;

export const WatchedMerges = z.object({ format: z.literal(1), merges: z.array(WatchedMerge) });

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "watched-merges"), {
    schema: WatchedMerges,
    empty: { format: 1, merges: [] },
  });

const isCurrent = (at: number, now: Date) => at + WATCH_LASTS > now.getTime();

/** Oldest first. */
export async function watchedMerges(wiring: Wiring): Promise<WatchedMerge[]> {
  return (await documentOf(wiring).load()).value.merges.filter(({ at }) => isCurrent(at, wiring.now()));
}

/** For a merged pull request. It counts if Reeve merged that head, or would have where a person does the merging. */
export async function watchMerge({ pull, snapshot, record }: PullFacts, wiring: Wiring): Promise<void> {
  const { commit, at: time = "" } = snapshot.ending ?? {};
  const at = Date.parse(time);
  const isReeves = record.attempts.lastMerge?.commit === pull.head;
  if (!isReeves || !commit || !wiring.forge.reverts || !isCurrent(at, wiring.now())) return;
  const merge = { number: pull.number, base: pull.base, commit, at, isOver: false };
  await documentOf(wiring).amend((all) => {
    if (all.merges.some(({ number }) => number === pull.number)) return all;
    const kept = all.merges.filter((one) => isCurrent(one.at, wiring.now()));
    return { ...all, merges: [...kept, merge].slice(-MOST_WATCHED) };
  });
}

export async function endWatch(wiring: Wiring, number: number, hasReported: boolean): Promise<void> {
  await documentOf(wiring).amend((all) => ({
    ...all,
    merges: all.merges.map((one) => (one.number === number ? { ...one, isOver: true, hasReported } : one)),
  }));
}
