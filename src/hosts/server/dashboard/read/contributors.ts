import { type History, isBlank } from "../../../../trust/history.ts";
import { Ledger } from "../../../../trust/ledger.ts";
import { ACCOUNT, LOGIN } from "../../../../trust/records.ts";
import { type TrustScore, trendOf, trustScoreOf } from "../../../../trust/score.ts";
import { careerOf, partnersOf } from "../../../../trust/sharing.ts";
import { type KnownRepository, nameOf, type Records, type Repository, readerOf } from "./records.ts";

type Listed = { repository: KnownRepository; id: string | undefined; login: string; history: History };

export type Contributor = TrustScore & {
  repository: Repository;
  login: string;
  merged: number;
  ended: number;
  /** At even intervals from `since` until now. */
  trend: number[];
  since: string | undefined;
};

const TREND_POINTS = 40;
const LAST_STEPS = 8;

const account = readerOf(ACCOUNT.schema);
const unbound = readerOf(LOGIN.schema);

function ledgerOf({ store }: Records, { scope, slug }: KnownRepository): Ledger {
  const [host = "", id] = scope.split("/");
  return new Ledger(store, { host, id, slug });
}

/** Whoever was active last comes first. */
export async function contributors(records: Records, repositories: KnownRepository[]): Promise<Listed[]> {
  const all: Listed[] = [];
  for (const repository of repositories) {
    const [accounts, logins] = [`${repository.scope}/trust/account/`, `${repository.scope}/trust/login/`];
    for (const [id, first] of await records.all(accounts, account)) {
      const record = first.isContinued
        ? await records.attempt(accounts + id, () => ledgerOf(records, repository).account(id))
        : first;
      if (record) all.push({ ...record, repository, id });
    }
    for (const [login, { boundTo, waiting }] of await records.all(logins, unbound)) {
      if (boundTo === undefined && !isBlank(waiting))
        all.push({ repository, id: undefined, login, history: waiting });
    }
  }
  return all
    .map((one) => ({
      one,
      at: one.history.entries.reduce((last, { at }) => Math.max(last, Date.parse(at)), 0),
    }))
    .sort((a, b) => b.at - a.at || a.one.login.localeCompare(b.one.login))
    .map(({ one }) => one);
}

/** Scoring replays a whole career many times, so it is done for one page of them only. */
export async function scored(records: Records, listed: Listed[], now: Date): Promise<Contributor[]> {
  const all: Contributor[] = [];
  for (const one of listed) {
    const { scope, trust } = one.repository;
    const ledger = ledgerOf(records, one.repository);
    const career = await records.attempt(`${scope}/trust`, async () =>
      careerOf(ledger, await partnersOf(ledger, trust), one),
    );
    if (!career) continue;
    const score = trustScoreOf(career, trust, now);
    all.push({
      ...score,
      steps: score.steps.slice(-LAST_STEPS).reverse(),
      repository: nameOf(one.repository),
      login: one.login,
      merged: career.entries.filter(({ result }) => result === "merged").length,
      ended: career.entries.length,
      trend: trendOf(career, trust, now, TREND_POINTS),
      since: score.steps[0]?.at,
    });
  }
  return all;
}
