// Whether Reeve can work. Only a recent sweep with no fault counts as yes.
import type { z } from "zod";
import { groupOf, type RepositoryName } from "../../../../adapters/queue/port.ts";
import { type SharedCaps, spentCap, utcDay } from "../../../../budget/caps.ts";
import { Day, LEDGERS } from "../../../../budget/ledger.ts";
import { storedUnder } from "../../../../engine/documents.ts";
import { StoreOrigin } from "../../../../pulls/store-loss.ts";
import {
  listPrefix,
  REPOSITORIES,
  RepositoryHealth,
  SERVERS,
  ServerHealth,
  Trouble,
} from "../../health/records.ts";
import type { KnownRepository, Records, Repository } from "./records.ts";

/** Enough to find each cause that items share, at the same cost for any number of them. */
const TROUBLES_READ = 200;

export type State =
  "read" | "never-read" | "stale" | "not-served" | NonNullable<RepositoryHealth["fault"]>["kind"];

/** How one repository stands. It has no `scope` before it is opened, and no `name` if no server has had it. */
export type Standing = {
  slug: string;
  scope: string | undefined;
  name: RepositoryName | undefined;
  state: State;
  why: string;
  readAt: string | undefined;
  hasIssues: boolean;
  isStoreLost: boolean;
  /** What holds up its items, where that is the model, the budget or the sandbox. */
  heldUpBy: string[];
  caps: SharedCaps | undefined;
  spentCap: keyof SharedCaps | undefined;
};

export type Health = {
  standings: Standing[];
  /** Those that no server lists any more. The store keeps all that it has of them. */
  left: Repository[];
  listingFaults: string[];
  lacksModel: boolean;
};

export const UNKNOWN_HEALTH: Health = { standings: [], left: [], listingFaults: [], lacksModel: false };

export async function allUnder<T>(records: Records, prefix: string, schema: z.ZodType<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const stored of storedUnder(records.store, prefix)) {
    const value = records.parse(stored, schema);
    if (value) all.push(value);
  }
  return all;
}

const idOf = (repository: RepositoryName) => groupOf({ repository });
const placeOf = (host: string | undefined, slug: string) => `${host}/${slug}`.toLowerCase();

/** `chosen` narrows it to one repository, served or not. */
export async function readHealth(
  records: Records,
  known: KnownRepository[],
  chosen: Repository | undefined,
  now: Date,
): Promise<Health> {
  const servers = await allUnder(records, SERVERS, ServerHealth);
  const notes = new Map(
    (await allUnder(records, REPOSITORIES, RepositoryHealth)).map((one) => [idOf(one.name), one]),
  );
  const listed = new Map(
    servers.flatMap(({ repositories }) => repositories.map((name) => [idOf(name), name] as const)),
  );
  // A repository has left only where every server knows its whole list.
  const keepsAll = servers.length === 0 || servers.some(({ isListWhole }) => !isListWhole);
  const scopes = new Map(known.map(({ scope, slug }) => [placeOf(scope.split("/")[0], slug), scope]));

  const standingOf = (name: RepositoryName): Standing => {
    const { read, fault } = notes.get(idOf(name)) ?? {};
    const slug = `${name.owner}/${name.name}`;
    const age = read ? (read.freshUntil > now.getTime() ? "read" : "stale") : "never-read";
    return {
      ...notServed({ slug, scope: read?.scope ?? scopes.get(placeOf(new URL(name.site).host, slug)) }),
      name,
      state: listed.has(idOf(name)) || !read ? (fault?.kind ?? age) : "not-served",
      why: fault?.why ?? "",
      readAt: read && new Date(read.at).toISOString(),
      hasIssues: read?.hasIssues ?? true,
      caps: read?.caps,
    };
  };
  const served = [...listed.values()].map(standingOf);
  const isServed = new Set(served.map(({ scope }) => scope));
  const unlisted = [...notes.values()]
    .filter(({ name }) => !listed.has(idOf(name)))
    .map(({ name }) => standingOf(name));
  const lastKnown = new Map(unlisted.map((one) => [one.scope, one]));
  const others = known.filter(({ scope }) => !isServed.has(scope));
  const all = [
    ...served,
    ...(keepsAll || chosen ? others.map((one) => lastKnown.get(one.scope) ?? notServed(one)) : []),
    // A delivery has named them, and they could never be opened.
    ...(keepsAll ? unlisted.filter(({ scope }) => scope === undefined) : []),
  ];
  const standings: Standing[] = [];
  for (const one of all)
    if (!chosen || one.scope === chosen.scope) standings.push(await withCauses(records, one, now));
  return {
    standings: standings.sort((one, other) => one.slug.localeCompare(other.slug)),
    left: keepsAll ? [] : others.map(({ scope, slug }) => ({ scope, slug })),
    listingFaults: [...new Set(servers.flatMap(({ listingFault }) => listingFault ?? []))],
    lacksModel: servers.some(({ hasModel, until }) => !hasModel && until > now.getTime()),
  };
}

function notServed({ slug, scope }: Pick<Standing, "slug" | "scope">): Standing {
  const unknown = {
    name: undefined,
    why: "",
    readAt: undefined,
    hasIssues: true,
    isStoreLost: false,
    heldUpBy: [],
    caps: undefined,
    spentCap: undefined,
  };
  return { slug, scope, state: "not-served", ...unknown };
}

async function withCauses(records: Records, standing: Standing, now: Date): Promise<Standing> {
  const { name, scope, state, caps } = standing;
  if (!name || state === "not-served") return standing;
  const origin = scope === undefined ? undefined : await records.get(`${scope}/origin`, StoreOrigin);
  const today = caps && (await records.get(`${scope}/${LEDGERS}/${utcDay(now)}`, Day));
  const { entries } = await records.store.list(listPrefix("troubles", name), { limit: TROUBLES_READ });
  const shared = entries
    .flatMap((stored) => records.parse(stored, Trouble) ?? [])
    .filter(({ isShared }) => isShared);
  return {
    ...standing,
    isStoreLost: origin?.isLost === true,
    spentCap: caps && spentCap(caps, Object.values(today?.entries ?? {})),
    heldUpBy: [...new Set(shared.map(({ why }) => why))],
  };
}
