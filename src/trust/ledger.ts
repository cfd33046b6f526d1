import type { Forge } from "../adapters/forge/port.ts";
import type { Store } from "../adapters/store/port.ts";
import type { Account } from "../domain/account.ts";
import type { PullOutcome, Trust } from "../domain/trust.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import type { Landed, RevertTarget } from "./reverts.ts";
import { standingOf } from "./score.ts";
import { adopt, bookAt, careerOf, nameRecord, partnersOf, placeOf } from "./shelf.ts";

export interface Ledger {
  /** Lets those whom the settings name read this ledger, and no others. Only for the policy that is in force. */
  noteConsent(): Promise<void>;
  /** A deleted account (null) is untrusted. So is a blocked one. */
  trustOf(account: Account | null, now: Date): Promise<Trust>;
  /**
   * Replaces any earlier entry for that pull request. A revert of it still holds. Of the merged pull
   * requests with one `head`, only the oldest counts: a forge shows a copy as merged along with the original.
   */
  record(account: Account, outcome: PullOutcome, head?: string): Promise<void>;
  /** The pull request was reopened, so it has not ended after all. A merge cannot be reopened, and stays. */
  retract(account: Account, number: number): Promise<void>;
  /** Given `by`, the revert itself earns nothing, and reverting it restores the credit. */
  markReverted(target: RevertTarget, at: string, by?: Landed): Promise<void>;
}

/** Opening costs nothing. The first call that needs it adopts what was imported under the repository's name. */
export function openLedger(
  { store, forge }: { store: Store; forge: Pick<Forge, "host" | "repository"> },
  settings: TrustSettings,
): Ledger {
  const place = placeOf(store, forge);
  const book = bookAt(place);
  let isPrepared = false;

  async function prepare() {
    if (isPrepared) return;
    await adopt(place);
    isPrepared = true;
  }

  return {
    async noteConsent() {
      await prepare();
      const sharesWith = settings.shareWith.map((slug) => slug.toLowerCase());
      await nameRecord(place).amend((record) => ({ ...record, sharesWith }));
    },
    async trustOf(account, now) {
      if (!account) return { score: 0, tier: "untrusted", mark: undefined };
      await prepare();
      await book.see(account, now.toISOString());
      const { history } = await book.account(account.id);
      const career = await careerOf(place, await partnersOf(place, settings), { id: account.id, history });
      const { score, tier, mark } = standingOf(career, settings, now);
      return { score, tier, mark };
    },
    async record(account, outcome, head) {
      await prepare();
      await book.see(account, outcome.at);
      await book.add(account, { entries: [{ ...outcome, source: "live" }] });
      if (head === undefined || outcome.result !== "merged") return;
      // After the entry, so that whichever of two runs comes second sees both.
      const [, ...copies] = await book.claim(head, { id: account.id, number: outcome.number });
      for (const { id, number } of copies) await book.removeEntries(id, (entry) => entry.number === number);
    },
    retract: (account, number) =>
      book.removeEntries(account.id, (entry) => entry.number === number && entry.result !== "merged"),
    markReverted: (target, at, by = {}) => book.addReverts([{ target, at, by }]),
  };
}
