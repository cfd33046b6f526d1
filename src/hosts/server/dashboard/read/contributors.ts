import { setImmediate } from "node:timers/promises";
import type { z } from "zod";
import { storedUnder } from "../../../../engine/documents.ts";
import { groupBy } from "../../../../text/group-by.ts";
import type { Career } from "../../../../trust/career.ts";
import { type History, isBlank } from "../../../../trust/history.ts";
import { Ledger } from "../../../../trust/ledger.ts";
import { ACCOUNT, LOGIN } from "../../../../trust/records.ts";
import { type TrustScore, trendOf, trustScoreOf } from "../../../../trust/score.ts";
import { careerOf, partnersOf } from "../../../../trust/sharing.ts";
import { type KnownRepository, nameOf, type Records, type Repository } from "./records.ts";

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
const CAREERS_AT_ONCE = 200;

/** These are read anew for each view: they are small, and forgetting someone starts their versions again. */
async function* eachUnder<T>(records: Records, prefix: string, schema: z.ZodType<T>) {
  let read = 0;
  for await (const stored of storedUnder(records.store, prefix)) {
    if (++read % CAREERS_AT_ONCE === 0) await setImmediate();
    const record = records.parse(stored, schema);
    if (record) yield [stored.key.slice(prefix.length), record] as const;
  }
}

/** For one view: every career asks for the same reverts. */
class LedgerAsItStands extends Ledger {
  #all: ReturnType<Ledger["reverts"]> | undefined;

  override reverts() {
    this.#all ??= super.reverts();
    return this.#all;
  }
}

function ledgerOf({ store }: Records, { scope, slug }: KnownRepository): Ledger {
  const [host = "", id] = scope.split("/");
  return new LedgerAsItStands(store, { host, id, slug });
}

/** It leaves out those whose career cannot be read. */
async function* careers(records: Records, listed: Listed[]) {
  for (const [repository, people] of groupBy(listed, (one) => one.repository)) {
    const key = `${repository.scope}/trust`;
    const ledger = ledgerOf(records, repository);
    const partners = await records.attempt(key, () => partnersOf(ledger, repository.trust));
    for (const [index, one] of people.entries()) {
      if (index % CAREERS_AT_ONCE === 0) await setImmediate();
      const career = partners && (await records.attempt(key, () => careerOf(ledger, partners, one)));
      if (career) yield [one, career] as const;
    }
  }
}

async function inOrder<T>(
  records: Records,
  listed: Listed[],
  make: (one: Listed, career: Career) => T,
): Promise<T[]> {
  const made = new Map<Listed, T>();
  for await (const [one, career] of careers(records, listed)) made.set(one, make(one, career));
  return listed.flatMap((one) => made.get(one) ?? []);
}

export type Standing = Listed & Pick<TrustScore, "tier" | "mark">;

export function withStandings(records: Records, listed: Listed[], now: Date): Promise<Standing[]> {
  return inOrder(records, listed, (one, career) => {
    const { tier, mark } = trustScoreOf(career, one.repository.trust, now);
    return { ...one, tier, mark };
  });
}

/** Whoever was active last comes first. */
export async function contributors(records: Records, repositories: KnownRepository[]): Promise<Listed[]> {
  const all: Listed[] = [];
  for (const repository of repositories) {
    const [accounts, logins] = [`${repository.scope}/trust/account/`, `${repository.scope}/trust/login/`];
    for await (const [id, first] of eachUnder(records, accounts, ACCOUNT.schema)) {
      const record = first.isContinued
        ? await records.attempt(accounts + id, () => ledgerOf(records, repository).account(id))
        : first;
      if (record) all.push({ ...record, repository, id });
    }
    for await (const [login, { boundTo, waiting }] of eachUnder(records, logins, LOGIN.schema)) {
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

/** A trend replays a whole career many times, so it is done for one page of them only. */
export function scored(records: Records, listed: Listed[], now: Date): Promise<Contributor[]> {
  return inOrder(records, listed, (one, career) => {
    const { trust } = one.repository;
    const score = trustScoreOf(career, trust, now, one.repository.pullSign);
    return {
      ...score,
      steps: score.steps.slice(-LAST_STEPS).reverse(),
      repository: nameOf(one.repository),
      login: one.login,
      merged: career.entries.filter(({ result }) => result === "merged").length,
      ended: career.entries.length,
      trend: trendOf(career, trust, now, TREND_POINTS),
      since: score.steps[0]?.at,
    };
  });
}
