// Each merge leaves the other branches behind again, so updating several at once would only waste CI.

import { z } from "zod";
import type { PullRequest } from "../domain/pull.ts";
import { HOUR } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { openPullsOf } from "./open-pulls.ts";

/** CI that hangs must not hold up the others for ever. */
const LOCK_LASTS = HOUR;

/** A pull request that waits for an update. */
const Place = z.object({
  number: z.number(),
  branch: z.string(),
  /** It holds the target's update lock: that head has been updated, and waits for CI. */
  turn: z.object({ head: z.string(), at: z.number(), isRepeat: z.boolean() }).optional(),
});
type Place = z.infer<typeof Place>;

export const UpdateLine = z.object({ format: z.literal(1), places: z.array(Place) });

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "updates"), { schema: UpdateLine, empty: { format: 1, places: [] } });

/** One that has ended or has another target holds no place, even before it is next looked at. */
function present(repo: RepoContext, places: Place[]): Place[] {
  const openPulls = openPullsOf(repo);
  return places.filter(({ number, branch }) => !openPulls.isListed || openPulls.get(number)?.base === branch);
}

const load = async (repo: RepoContext) => present(repo, (await documentOf(repo.wiring).load()).value.places);

async function amend(repo: RepoContext, change: (places: Place[]) => Place[]): Promise<Place[]> {
  const line = await documentOf(repo.wiring).amend((all) => ({ ...all, places: change(all.places) }));
  return line.value.places;
}

const holdsLock = ({ wiring }: RepoContext, { turn }: Place) =>
  turn !== undefined && turn.at + LOCK_LASTS > wiring.now().getTime();

function rivalIn(repo: RepoContext, places: Place[], { number, base }: PullRequest): Place | undefined {
  return present(repo, places).find(
    (place) => place.branch === base && place.number !== number && holdsLock(repo, place),
  );
}

/** The lock, if another pull request into that branch has it. With `isRepeat`, a merge has overtaken that one. */
export async function rivalUpdate(repo: RepoContext, pull: PullRequest): Promise<Place["turn"]> {
  return rivalIn(repo, await load(repo), pull)?.turn;
}

/** False: another pull request into that branch has it. */
export async function takeUpdateLock(repo: RepoContext, pull: PullRequest): Promise<boolean> {
  const { number, base: branch, head } = pull;
  const places = await amend(repo, (all) => {
    const own = all.find((place) => place.number === number && place.branch === branch)?.turn;
    // An update that keeps failing must not renew its lock.
    if (rivalIn(repo, all, pull) || own?.head === head) return all;
    const turn = { head, at: repo.wiring.now().getTime(), isRepeat: own !== undefined };
    return [{ number, branch, turn }, ...all.filter((place) => place.number !== number)];
  });
  return !rivalIn(repo, places, pull);
}

/** `waiting` joins the back of the line, `testing` keeps a lock that it has, and `out` leaves. */
export type InLine = "waiting" | "testing" | "out";

/** Gives the pull request that is next, if this one has made way for it. */
export async function keepPlace(
  repo: RepoContext,
  { number, base }: PullRequest,
  state: InLine,
): Promise<number | undefined> {
  let hasLeft = false;
  const places = await amend(repo, (all) => {
    const own = all.find((place) => place.number === number);
    const stays =
      own?.branch === base && (state === "waiting" || (state === "testing" && holdsLock(repo, own)));
    hasLeft = own !== undefined && !stays;
    if (stays) return all;
    const others = all.filter((place) => place !== own);
    return state === "waiting" ? [...others, { number, branch: base }] : others;
  });
  return hasLeft ? nextOf(repo, present(repo, places)).get(base) : undefined;
}

/** Those that wait for the lock, by number. True for the first of each target where nobody has it. */
export async function waitingInLine(repo: RepoContext): Promise<Map<number, boolean>> {
  const places = await load(repo);
  const next = nextOf(repo, places);
  const waiting = places.filter((place) => !holdsLock(repo, place));
  return new Map(waiting.map(({ number, branch }) => [number, next.get(branch) === number]));
}

function nextOf(repo: RepoContext, places: Place[]): Map<string, number> {
  const next = new Map(places.toReversed().map(({ branch, number }) => [branch, number]));
  for (const place of places) if (holdsLock(repo, place)) next.delete(place.branch);
  return next;
}
