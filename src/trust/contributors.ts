import type { Account } from "../domain/account.ts";
import type { Trust } from "../domain/trust.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import { type History, isBlank, NO_HISTORY, plainLogin, withNews } from "./history.ts";
import type { Ledger } from "./ledger.ts";
import { trustScoreOf } from "./score.ts";
import { careerOf, partnersOf } from "./sharing.ts";

/** An account, or a login that no account has been seen with yet. */
type Contributor = {
  id: string | undefined;
  login: string;
  formerLogins: string[];
  /** Unset while only an issuer's record ties the login to the id. */
  namedAt?: string;
  history: History;
};

/** A deleted account (null) is untrusted. So is a blocked one. */
export async function trustOf(
  ledger: Ledger,
  account: Account | null,
  settings: TrustSettings,
  now: Date,
): Promise<Trust> {
  if (!account) return { score: 0, tier: "untrusted", mark: undefined };
  const { history } = await ledger.see(account, now.toISOString());
  const career = await careerOf(ledger, await partnersOf(ledger, settings), { id: account.id, history });
  const { score, tier, mark } = trustScoreOf(career, settings, now);
  return { score, tier, mark };
}

/** Everyone in the ledger. Listing them binds no login to an account. */
export async function contributorsIn(ledger: Ledger): Promise<Contributor[]> {
  const all: Contributor[] = [];
  for (const id of await ledger.names("account")) all.push({ ...(await ledger.account(id)), id });
  for (const login of await ledger.names("login")) {
    const { boundTo, waiting } = await ledger.login(login);
    if (boundTo === undefined) all.push({ id: undefined, login, formerLogins: [], history: waiting });
  }
  return all;
}

/** Whom a login means: the forge's account if there is one, or else whoever was last seen with it. */
export async function findContributor(
  ledger: Ledger,
  login: string,
  account: Account | undefined,
): Promise<Contributor> {
  const { boundTo, waiting } = await ledger.login(account?.login ?? login);
  const holder = account ? undefined : await lastHolder(ledger, login);
  const id = account?.id ?? (holder?.namedAt ? holder.id : (boundTo ?? holder?.id));
  if (id === undefined) return { id, login, formerLogins: [], history: waiting };
  const record = await ledger.account(id);
  const history = withNews(record.history, (boundTo ?? id) === id ? waiting : NO_HISTORY);
  return { ...record, id, login: account?.login ?? record.login, history };
}

async function lastHolder(ledger: Ledger, login: string): Promise<Contributor | undefined> {
  return (await contributorsIn(ledger))
    .filter((one) => one.id !== undefined && plainLogin(one.login) === plainLogin(login))
    .sort((a, b) => (b.namedAt ?? "").localeCompare(a.namedAt ?? ""))[0];
}

export async function markContributor(
  ledger: Ledger,
  { id, login, namedAt }: Contributor,
  mark: History["mark"],
) {
  // Unless the forge has confirmed the account, its id comes from an imported record, which must not decide
  // whom a maintainer marks.
  if (id === undefined || namedAt === undefined) await ledger.addByLogin(login, { mark });
  else await ledger.add({ id, login }, { mark });
}

/** Erases the account and the logins that lead to it. Says whether there was anything to lose. */
export async function forgetContributor(ledger: Ledger, { id, login, formerLogins, history }: Contributor) {
  for (const name of [login, ...formerLogins]) {
    const { boundTo } = await ledger.login(name);
    if (boundTo === id || (boundTo === undefined && name === login)) await ledger.erase("login", name);
  }
  if (id !== undefined) await ledger.erase("account", id);
  return !isBlank(history);
}
