import { z } from "zod";
import type { PullRequest } from "../../domain/pull.ts";
import { MINUTE } from "../backoff.ts";
import { utcDay } from "../budget/caps.ts";
import { Document, keyOf } from "../documents.ts";
import { saveDecision } from "../loop.ts";
import type { Wiring } from "../steward.ts";
import { pullRecord } from "./record.ts";

/** Longer than a merge call can take, and short enough that a crash holds the branch only briefly. */
const TURN = 3 * MINUTE;

const Turns = z.object({
  format: z.literal(1),
  day: z.string(),
  /** Counted before the call, so that a crash cannot take Reeve past the daily cap. */
  merged: z.array(z.number()),
  running: z.array(z.object({ branch: z.string(), number: z.number(), until: z.number() })),
});
type Turns = z.infer<typeof Turns>;

const documentOf = ({ store, forge }: Wiring) =>
  new Document<Turns>(store, keyOf(forge, "merges"), {
    schema: Turns,
    empty: { format: 1, day: "", merged: [], running: [] },
  });

/** Today's merges and the turns that still run, leaving out that pull request's own. */
function ofOthers(turns: Turns, number: number, now: Date): Turns {
  const day = utcDay(now);
  return {
    format: 1,
    day,
    merged: turns.day === day ? turns.merged.filter((other) => other !== number) : [],
    running: turns.running.filter((turn) => turn.number !== number && turn.until > now.getTime()),
  };
}

export async function otherMergesToday(wiring: Wiring, number: number): Promise<number> {
  return ofOthers((await documentOf(wiring).load()).value, number, wiring.now()).merged.length;
}

/** Gives a branch to one merge at a time, over all runs that share the store. False: not now. */
export async function takeTurn(
  wiring: Wiring,
  { number, base }: PullRequest,
  maxPerDay: number,
): Promise<boolean> {
  const now = wiring.now();
  const { value } = await documentOf(wiring).amend((turns) => {
    const others = ofOthers(turns, number, now);
    if (others.merged.length >= maxPerDay || others.running.some(({ branch }) => branch === base))
      return others;
    const turn = { branch: base, number, until: now.getTime() + TURN };
    return { ...others, merged: [...others.merged, number], running: [...others.running, turn] };
  });
  return holds(value, number) && keepsTurn(wiring, number);
}

const holds = ({ running }: Turns, number: number) => running.some((turn) => turn.number === number);

/** In a store that holds writes back, a turn counts only once it is saved. */
async function keepsTurn(wiring: Wiring, number: number): Promise<boolean> {
  await saveDecision(wiring.store, pullRecord(wiring, number)).catch(async (error: unknown) => {
    await endTurn(wiring, number, false);
    throw error;
  });
  return holds((await documentOf(wiring).load()).value, number);
}

export async function endTurn(wiring: Wiring, number: number, counts: boolean): Promise<void> {
  await documentOf(wiring).amend((turns) => {
    const others = ofOthers(turns, number, wiring.now());
    return counts ? { ...others, merged: [...others.merged, number] } : others;
  });
}

/** Frees the branch at once if the run that merged it was cut off before it could end its turn. */
export async function releaseTurn(wiring: Wiring, number: number): Promise<void> {
  await documentOf(wiring).amend((turns) => ({
    ...turns,
    running: turns.running.filter((turn) => turn.number !== number),
  }));
}
