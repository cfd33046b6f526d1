import type { TrustSettings } from "../policy/trust-settings.ts";
import { contributorsIn } from "./contributors.ts";
import { type History, isBlank } from "./history.ts";
import type { Ledger } from "./ledger.ts";
import type { Signed, Statement } from "./portable.ts";
import { trustScoreOf } from "./score.ts";
import { careerOf } from "./sharing.ts";

export async function importHistories(ledger: Ledger, histories: Map<string, History>): Promise<void> {
  await checkReadable(ledger);
  for (const [login, history] of histories) await ledger.addByLogin(login, history);
}

export async function importReferences(ledger: Ledger, { accounts, ...record }: Signed): Promise<void> {
  await checkReadable(ledger);
  const { issuer, repository, issuedAt, expiresAt } = record;
  for (const { score, ...account } of accounts) {
    await ledger.add(account, { references: [{ issuer, repository, score, issuedAt, expiresAt }] });
  }
}

/** A damaged document must stop an import before its first write, not halfway. */
async function checkReadable(ledger: Ledger): Promise<void> {
  await contributorsIn(ledger);
}

/** Scores from this repository's own record alone, and the logins that have a record but no known id. */
export async function ownScores(ledger: Ledger, settings: TrustSettings, now: Date) {
  const accounts: Statement["accounts"] = [];
  const unbound: string[] = [];
  for (const { id, login, history } of await contributorsIn(ledger)) {
    const own = { ...history, references: [] };
    if (isBlank(own)) continue;
    const { score } = trustScoreOf(await careerOf(ledger, [], { id, history: own }), settings, now);
    if (id === undefined) unbound.push(login);
    else accounts.push({ id, login, score });
  }
  return { accounts, unbound };
}
