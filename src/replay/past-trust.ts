import type { Trust } from "../domain/trust.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import { trustOf } from "../trust/contributors.ts";
import type { Ledger } from "../trust/ledger.ts";
import type { Revert } from "../trust/reverts.ts";
import type { PastPull } from "./past.ts";

/**
 * Moves the ledger on to the end of each pull request, which must be asked for in that order.
 * Reeve merges as soon as it may, so the author has the better of their trust then and when the last head came.
 */
export function trustOverTime(ledger: Ledger, settings: TrustSettings, pulls: PastPull[], reverts: Revert[]) {
  const arrived = new Map<PastPull, Trust>();
  const trustAt = ({ snapshot }: PastPull, at: string) =>
    trustOf(ledger, snapshot.pull.author, settings, new Date(at));
  const coming = [
    ...pulls.map((past) => ({
      time: Date.parse(past.since),
      happen: async () => arrived.set(past, await trustAt(past, past.since)),
    })),
    // A revert counts only after its own moment.
    ...reverts.map((revert) => ({
      time: Date.parse(revert.at) + 1,
      happen: () => ledger.addReverts([revert]),
    })),
  ].sort((one, other) => other.time - one.time);

  return async (past: PastPull): Promise<Trust> => {
    const end = Date.parse(past.endedAt);
    while ((coming.at(-1)?.time ?? Number.POSITIVE_INFINITY) <= end) await coming.pop()?.happen();
    const [early, late] = [arrived.get(past), await trustAt(past, past.endedAt)];
    return early && early.score > late.score ? early : late;
  };
}
