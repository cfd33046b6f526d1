import { GIT_REF } from "../../adapters/store/from-env.ts";
import type { Store } from "../../adapters/store/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { slugOf } from "../../domain/pull.ts";
import { STATE_LIMIT } from "../../domain/state-ref.ts";
import { DAY } from "../../engine/backoff.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../engine/repository-record.ts";
import type { Host } from "../host.ts";
import { mayUseRef, withStores } from "../stores.ts";
import { forgeIfAny, openRepository, type RepoOption, repositoryAddress } from "../target.ts";
import { keysUnder, Pruning, type Tally } from "./pruning.ts";

const MOST_DAYS = 36_500;

type Options = RepoOption & { olderThan: string; dryRun?: boolean };

export type Pruned = Tally & {
  dryRun: boolean;
  endedBefore: string;
  /** The size of its file, which is compressed. Null for any other store. */
  gitRef: { bytesBefore: number; bytesAfter: number; limit: number } | null;
};

/** Drops the detail of what ended long ago, in one repository or in all that the store holds. */
export async function storePrune(host: Host, { repo, olderThan, dryRun = false }: Options): Promise<Pruned> {
  const now = host.now();
  const before = cutOff(now, daysIn(olderThan));
  const address = repo === undefined ? undefined : await repositoryAddress(host, repo);
  const forge =
    host.env.REEVE_STORE?.trim() === GIT_REF
      ? await openRepository(host, repo)
      : address && mayUseRef(host)
        ? await forgeIfAny(host, address)
        : undefined;
  return withStores(host, { dryRun, mustExist: true }, async (storeOf) => {
    const store = await storeOf(forge);
    const bytesBefore = store.size?.();
    const pruning = new Pruning(store, { before, now, dryRun });
    // A git ref holds one repository, whose stored name may be out of date.
    const only = address && !store.flush ? slugOf(address) : undefined;
    for (const scope of await scopesIn(store, only)) await pruning.repository(scope);
    const bytesAfter = store.size?.();
    const tally = await pruning.finish();
    // Also with nothing to prune: an earlier run may have been cut short just here.
    if (!dryRun) await store.compact?.();
    const gitRef = bytesBefore && bytesAfter ? { bytesBefore, bytesAfter, limit: STATE_LIMIT } : null;
    return { dryRun, endedBefore: before.toISOString(), ...tally, gitRef };
  });
}

/** A midnight in UTC, so that nothing comes of age between a dry run and the real one. With 0 days, it is the next. */
function cutOff(now: Date, days: number): Date {
  const today = Math.floor(now.getTime() / DAY);
  return new Date((days === 0 ? today + 1 : today - days) * DAY);
}

function daysIn(text: string): number {
  const days = Number(/^(\d+)d?$/.exec(text)?.[1]);
  if (days <= MOST_DAYS) return days;
  throw new UsageError({
    place: "--older-than",
    problem: "that is no number of days",
    cure: `Give a whole number from 0 to ${MOST_DAYS}.`,
  });
}

async function scopesIn(store: Store, only: string | undefined): Promise<string[]> {
  const scopes: string[] = [];
  for (const key of await keysUnder(store, "")) {
    const [host, id, kind, more] = key.split("/");
    if (kind !== REPOSITORY || more !== undefined) continue;
    const slug = REPOSITORY_RECORD.schema.safeParse((await store.get(key))?.value).data?.slug;
    if (only === undefined || slug?.toLowerCase() === only.toLowerCase()) scopes.push(`${host}/${id}`);
  }
  if (only === undefined || scopes.length > 0) return scopes;
  const problem = "Reeve has never run on it with this store";
  throw new UsageError({ place: only, problem, cure: "Check the name, and REEVE_STORE." });
}
