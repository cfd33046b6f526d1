import type { TrustSettings } from "../policy/trust-settings.ts";
import type { Career, Outcome } from "./career.ts";
import type { History } from "./history.ts";
import { Ledger } from "./ledger.ts";
import { undoingsOf } from "./reverts.ts";

/** Lets those whom the settings name read this ledger, and no others. Only for the policy that is in force. */
export async function noteConsent(ledger: Ledger, { shareWith }: TrustSettings): Promise<void> {
  const sharesWith = shareWith.map((slug) => slug.toLowerCase());
  await ledger.nameRecord().amend((record) => ({ ...record, sharesWith }));
}

/** The ledgers of the repositories that this one names and that name it. They are only ever read. */
export async function partnersOf(ledger: Ledger, { shareWith }: TrustSettings): Promise<Ledger[]> {
  const partners = new Map<string, Ledger>();
  for (const slug of shareWith) {
    const { id, sharesWith } = (await ledger.nameRecord(slug).load()).value;
    if (id === undefined || id === ledger.id || !sharesWith.includes(ledger.slug.toLowerCase())) continue;
    const partner = new Ledger(ledger.store, { host: ledger.host, slug, id });
    // After a rename, consent that was given under the old name could never be withdrawn.
    const current = (await partner.lastPass()).slug ?? slug;
    if (current.toLowerCase() === slug.toLowerCase()) partners.set(id, partner);
  }
  return [...partners.values()];
}

/** A contributor's history here, with the reverts applied and the partners' outcomes added. */
export async function careerOf(
  ledger: Ledger,
  partners: Ledger[],
  { id, history }: { id: string | undefined; history: History },
): Promise<Career> {
  let entries = await outcomesOf(ledger, history);
  for (const partner of partners) {
    if (id === undefined) break;
    const shared = await outcomesOf(partner, (await partner.account(id)).history);
    entries = entries.concat(shared.map((outcome) => ({ ...outcome, repository: partner.slug })));
  }
  return { ...history, entries };
}

async function outcomesOf(ledger: Ledger, { entries }: History): Promise<Outcome[]> {
  if (entries.length === 0) return [];
  const undoingOf = undoingsOf(await ledger.reverts());
  return entries.map((entry) => ({ ...entry, undoing: undoingOf(entry) }));
}
