import type { Store } from "../../adapters/store/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { slugOf } from "../../domain/pull.ts";
import type { PullSign } from "../../domain/pull-sign.ts";
import { Document } from "../../engine/documents.ts";
import { unlessGone } from "../../engine/handler.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../engine/repository-record.ts";
import type { Host } from "../host.ts";
import { mayUseRef, withStore } from "../stores.ts";
import { forgeIfAny, repositoryAddress } from "../target.ts";
import { type Figures, figuresOf } from "./figures.ts";
import { type Period, type PeriodChoice, periodOf } from "./period.ts";
import { countedIn } from "./records.ts";

export type Stats = Figures & { host: string; repository: string; pullSign?: PullSign };

/** The figures of one repository, or of all in the store. */
export async function stats(
  host: Host,
  repository: string | undefined,
  choice: PeriodChoice,
): Promise<Stats[]> {
  const period = periodOf(choice, host.now(), (name) => `--${name}`);
  if (repository === undefined) return withStore(host, (store) => statsOf(store, period));
  const forge = mayUseRef(host)
    ? await forgeIfAny(host, await repositoryAddress(host, repository))
    : undefined;
  const slug = repository.includes("://") ? slugOf(await repositoryAddress(host, repository)) : repository;
  const chosen = await withStore(host, (store) => statsOf(store, period, slug), forge);
  if (chosen.length > 0) return chosen;
  const problem = "Reeve has never run on it with this store";
  throw new UsageError({ place: repository, problem, cure: "Check the name, and REEVE_STORE." });
}

async function statsOf(store: Store, period: Period, only?: string): Promise<Stats[]> {
  const all: Stats[] = [];
  for (const scope of await scopesIn(store)) {
    const { slug = "", pullSign } = (
      await new Document(store, `${scope}/${REPOSITORY}`, REPOSITORY_RECORD).load()
    ).value;
    if (only !== undefined && slug.toLowerCase() !== only.toLowerCase()) continue;
    const [host = ""] = scope.split("/");
    all.push({
      host,
      repository: slug,
      ...(pullSign && { pullSign }),
      ...figuresOf(await countedIn(store, scope), period),
    });
  }
  return all;
}

/** The commits that Reeve's own merges landed as, in any repository. */
export async function ownMergesIn(store: Store): Promise<Set<string>> {
  const commits = new Set<string>();
  for (const scope of await scopesIn(store)) {
    const { pulls } = await countedIn(store, scope, (_key, read) => read().catch(unlessGone));
    for (const { ending } of pulls) if (ending?.by === "reeve" && ending.commit) commits.add(ending.commit);
  }
  return commits;
}

async function scopesIn(store: Store): Promise<string[]> {
  const scopes: string[] = [];
  let after: string | undefined;
  do {
    const page = await store.list("", { after, skipsValues: true });
    for (const { key } of page.entries) {
      const [host, id, kind] = key.split("/");
      if (kind === REPOSITORY) scopes.push(`${host}/${id}`);
    }
    after = page.next;
  } while (after !== undefined);
  return scopes;
}
