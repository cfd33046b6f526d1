import { type Address, addressOfRemote } from "../../adapters/forge/address.ts";
import { forgeFromEnv, sitesOf } from "../../adapters/forge/from-env.ts";
import { openCheckout } from "../../adapters/forge/git/repository.ts";
import type { Forge, Tree } from "../../adapters/forge/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { slugOf } from "../../domain/pull.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import type { Policy } from "../../policy/schema.ts";
import { isLogin } from "../../trust/history.ts";
import type { Ledger } from "../../trust/ledger.ts";
import { openLedger, openLedgerByName } from "../../trust/open.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import { dryRunStore } from "../dry-run-store.ts";
import type { Host } from "../host.ts";
import { progress } from "../output.ts";
import { mayUseRef, withStores } from "../stores.ts";
import { forgeIfAny, type RepoOption, repositoryAddress } from "../target.ts";

export type TrustOptions = ConfigOption & RepoOption & { now?: Date };

/** What a trust command works with. */
export type TrustContext<F = Forge | undefined> = {
  ledger: Ledger;
  forge: F;
  now: Date;
  policy(): Promise<Policy>;
};

/** How far a command depends on the forge. */
type ForgeOpener<F> = (host: Host, address: Address) => Promise<F>;

export const withForge: ForgeOpener<Forge> = (host, address) => forgeFromEnv(address, host.env);

export const withoutForge: ForgeOpener<undefined> = async () => undefined;

/** Opens a repository's trust records. Even reading tidies them, so only a dry run writes nothing. */
export async function withTrust<F extends Forge | undefined, T>(
  host: Host,
  options: TrustOptions & { dryRun?: boolean },
  openForge: ForgeOpener<F>,
  work: (context: TrustContext<F>) => Promise<T>,
): Promise<T> {
  const override = await configuredPolicy(host, options);
  const address = await addressOf(host, options);
  const forge = await openForge(host, address);
  const policy = async () =>
    override ??
    new RepositoryFiles(await (forge ? forge.files.defaultBranch() : localTree(host, address))).policy();
  // A command that needs no forge must still find the store that the repository uses.
  const holder = openForge === withoutForge && mayUseRef(host) ? await forgeIfAny(host, address) : forge;
  return withStores(host, options, async (storeOf) => {
    const opened = await storeOf(holder);
    const store = options.dryRun ? dryRunStore(opened) : opened;
    const ledger = forge
      ? await openLedger({ store, forge })
      : await openLedgerByName(store, address.site.host, slugOf(address));
    const result = await work({ ledger, forge, now: options.now ?? host.now(), policy });
    // A change to the wrong store would otherwise look like success.
    if (!options.dryRun && (await ledger.lastPass()).firstSeenAt === undefined) {
      const cure = "If Reeve runs elsewhere, set REEVE_STORE to the store it uses.";
      progress(host, `Warning: this store has never run ${ledger.slug} on ${ledger.host}. ${cure}`);
    }
    return result;
  });
}

function addressOf(host: Host, { repo }: RepoOption): Promise<Address> {
  return repositoryAddress(host, repo).catch((error) => {
    if (repo !== undefined || !(error instanceof UsageError) || error.place !== host.cwd) throw error;
    throw new UsageError({ place: error.place, problem: error.problem, cure: "Add --repo OWNER/NAME." });
  });
}

/** The default branch of this checkout, unless it is a clone of some other repository. */
async function localTree(host: Host, address: Address): Promise<Tree | undefined> {
  const checkout = await openCheckout(host.cwd).catch(() => undefined);
  const remotes = (await checkout?.remotes()) ?? [];
  const clonedFrom = remotes.map((remote) => addressOfRemote(remote, sitesOf(host.env)));
  const isMeant = (one: Address | undefined) =>
    one?.site.host === address.site.host && slugOf(one).toLowerCase() === slugOf(address).toLowerCase();
  return clonedFrom.length === 0 || clonedFrom.some(isMeant) ? checkout?.defaultBranch() : undefined;
}

export function checkLogin(login: string): void {
  if (isLogin(login)) return;
  throw new UsageError({ place: login, problem: "not a login", cure: "Write it as the forge shows it." });
}
