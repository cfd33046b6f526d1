// No listing of the open pull requests shows one that came and went between two sweeps.
import type { Ended } from "../adapters/forge/port.ts";
import { MINUTE } from "../engine/backoff.ts";
import { unlessGone } from "../engine/handler.ts";
import { NumberSet } from "../engine/number-set.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import { OPEN_PULLS, type PullRecord, pullRecord } from "./record.ts";

/** An ending may show in a listing some time after it happened. */
const OVERLAP = 5 * MINUTE;

/** Puts what has ended since the last sweep, and is not counted, among those whose ending is owed. */
export async function noteMissedEndings(wiring: Wiring): Promise<void> {
  const document = repositoryRecord(wiring);
  const loaded = await document.load();
  const since = loaded.value.endingsSince;
  if (since === undefined || wiring.dryRun) return;
  const listed = (await wiring.forge.pulls.endedSince?.(since)) ?? [];
  const add: number[] = [];
  for (const ended of listed.filter(({ endedAt }) => !isBefore(endedAt, since))) {
    const known = await pullRecord(wiring, ended.number)
      .amend((record) => (hasEndedAgain(ended, record) ? { ...record, outcome: undefined } : record))
      // A damaged record must not keep the others from being counted.
      .catch(unlessGone);
    if (known && known.value.outcome === undefined) add.push(ended.number);
  }
  // Before the time moves on, so that a crash in between loses none.
  await new NumberSet(wiring, OPEN_PULLS).change({ add });
  const newest = listed.reduce((latest, { updatedAt }) => Math.max(latest, Date.parse(updatedAt)), 0);
  const next = new Date(newest - OVERLAP).toISOString();
  if (!isBefore(since, next)) return;
  await document.amend(
    (record) => (isBefore(record.endingsSince ?? since, next) ? { ...record, endingsSince: next } : record),
    loaded,
  );
}

/** Whether it is too recent for a sweep to have noted, as opposed to being history. */
export async function isNewEnding(wiring: Wiring, at: string): Promise<boolean> {
  const { endingsSince } = (await repositoryRecord(wiring).load()).value;
  return endingsSince !== undefined && !isBefore(at, endingsSince);
}

const isBefore = (one: string, other: string) => Date.parse(one) < Date.parse(other);

/** It was counted as closed, and has been reopened since. */
function hasEndedAgain({ isMerged, endedAt }: Ended, { overview, milestones, outcome }: PullRecord): boolean {
  if (outcome === undefined || overview?.state !== "closed") return false;
  return isMerged || isBefore(milestones?.ending?.at ?? endedAt, endedAt);
}
