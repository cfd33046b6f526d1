import { randomUUID } from "node:crypto";
import { z } from "zod";
import { utcDay } from "../budget/caps.ts";
import type { PullRequest } from "../domain/pull.ts";
import { HOUR, MINUTE } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";

/** Longer than a merge call can take, and short enough that a crash holds the branch only briefly. */
const TURN = 3 * MINUTE;
/** GitHub says that a merge in the background can take a few minutes. */
const PENDING_TURN = HOUR;

/** It is stored before the call, and counts unless the forge said no: a crash cannot pass the daily cap. */
export const Turn = z.object({
  id: z.string().optional(),
  branch: z.string(),
  number: z.number(),
  at: z.number(),
  isOver: z.boolean(),
  isPending: z.literal(true).optional(),
});
export type Turn = z.infer<typeof Turn>;

export const Turns = z.object({ format: z.literal(1), turns: z.array(Turn) });

const documentOf = ({ store, forge }: Wiring) =>
  new Document(store, keyOf(forge, "merges"), { schema: Turns, empty: { format: 1, turns: [] } });

const load = async (wiring: Wiring) => (await documentOf(wiring).load()).value.turns;

async function amend(wiring: Wiring, change: (turns: Turn[]) => Turn[]): Promise<Turn[]> {
  return (await documentOf(wiring).amend((all) => ({ ...all, turns: change(all.turns) }))).value.turns;
}

const isSame = (one: Turn) => (other: Turn) =>
  one.id === other.id && one.number === other.number && one.at === other.at;

function othersOfTheDay(turns: Turn[], number: number, now: Date): number {
  const midnight = Date.parse(utcDay(now));
  const others = turns.filter((turn) => turn.number !== number && turn.at >= midnight);
  return new Set(others.map((turn) => turn.number)).size;
}

export async function otherMergesToday(wiring: Wiring, number: number): Promise<number> {
  return othersOfTheDay(await load(wiring), number, wiring.now());
}

/** A look that follows this call shows whatever these turns merged. */
export async function finishedTurns(wiring: Wiring): Promise<Turn[]> {
  const turns = await load(wiring);
  return turns.filter((turn) => turn.isOver || hasLapsed(turn, wiring.now()));
}

export const hasLapsed = ({ at, isPending }: Turn, now: Date) =>
  at + (isPending ? PENDING_TURN : TURN) <= now.getTime();

/**
 * Gives a branch to one merge at a time, over all runs that share the store. Undefined: not now. Only the
 * turns that were `finished` before the last look may have come first, since any other can have moved the branch.
 */
export async function takeTurn(
  wiring: Wiring,
  { number, base }: PullRequest,
  { maxPerDay, finished }: { maxPerDay: number; finished: Turn[] },
): Promise<Turn | undefined> {
  const now = wiring.now();
  const turn = { id: randomUUID(), branch: base, number, at: now.getTime(), isOver: false };
  // A turn of the same pull request is a rival too: Gitea makes a commit for each call that overlaps.
  const isRival = (other: Turn) =>
    (other.branch === base || other.number === number) && !finished.some(isSame(other));
  const oldestKept = Date.parse(utcDay(now)) - HOUR;
  const turns = await amend(wiring, (all) =>
    all.some(isRival) || othersOfTheDay(all, number, now) >= maxPerDay
      ? all
      : [...all.filter(({ at }) => at >= oldestKept), turn],
  );
  return turns.some(isSame(turn)) ? turn : undefined;
}

/** In a store that holds writes back, saving can show that a rival took the turn first. */
export async function holdsTurn(wiring: Wiring, turn: Turn): Promise<boolean> {
  return (await load(wiring)).some(isSame(turn));
}

/** The forge is still merging, and another merge would change what this one lands on. */
export async function prolongTurn(wiring: Wiring, turn: Turn): Promise<Turn> {
  const prolonged = { ...turn, isPending: true } as const;
  await amend(wiring, (turns) => [...turns.filter((other) => !isSame(turn)(other)), prolonged]);
  return prolonged;
}

export async function endTurn(wiring: Wiring, turn: Turn, counts: boolean): Promise<void> {
  await amend(wiring, (turns) => [
    ...turns.filter((other) => !isSame(turn)(other)),
    ...(counts ? [{ ...turn, isOver: true }] : []),
  ]);
}

/** Frees the branch at once if the run that merged it was cut off before it could end its turn. */
export async function releaseTurn(wiring: Wiring, number: number): Promise<void> {
  await amend(wiring, (turns) =>
    turns.map((turn) => (turn.number === number ? { ...turn, isOver: true } : turn)),
  );
}
