import type { Forge } from "../adapters/forge/port.ts";
import type { Model, Models } from "../adapters/model/port.ts";
import type { Sandbox } from "../adapters/sandbox/port.ts";
import type { Store } from "../adapters/store/port.ts";
import type { Account, Permission } from "../domain/account.ts";
import { ServiceError } from "../domain/errors.ts";
import type { Repository } from "../domain/pull.ts";
import type { PolicyAdditions } from "../policy/environment.ts";
import type { Policy } from "../policy/schema.ts";
import type { Mask } from "../text/secrets.ts";
import type { Setup } from "./setup.ts";
import type { Process } from "./this-process.ts";

/** Everything that a host hands to the loop for one repository. */
export type Wiring = {
  forge: Forge;
  store: Store;
  models: Models | undefined;
  issueModel: Model | undefined;
  /** Where the tests of a fix run. With none, nothing runs. */
  sandbox?: Sandbox | undefined;
  /** Where pull requests under review run. With none, they are only read. */
  proofSandbox?: Sandbox | undefined;
  mask: Mask;
  now: () => Date;
  /** Reads the default branch. It gives `previous` back if the branch has not moved. */
  loadSetup(wiring: Wiring, previous?: Setup): Promise<Setup>;
  /** From `--config`. It stands in for the repository's policy file. */
  policyOverride: Policy | undefined;
  additions: PolicyAdditions;
  /** The host keeps looking, so a burst of pushes can be waited out. */
  isWatching: boolean;
  /** No write is sent, whatever the policy allows. */
  dryRun: boolean;
  /** Replaces the policy's switches, for a command that was asked for certain writes and no others. */
  abilities?: Required<Policy["abilities"]>;
  /** Stands in for this process as the holder of leases. */
  process?: Process;
};

/** What a subject remembers of the forge from one item to the next. */
type Cache = { refresh(): Promise<void> };
type CacheKind<T extends Cache> = new (forge: Forge) => T;

/** Like a rate limit, it ends the whole pass. */
export class Paused extends ServiceError {
  constructor({ owner, name }: Repository) {
    const message = `${owner}/${name} is paused, so Reeve does nothing there. \`reeve resume ${owner}/${name}\` lifts that.`;
    super({ message, transient: true, retryAfterMs: 0 });
  }
}

/** One repository's wiring, and the reads that its items share until the next `refresh`. */
export class RepoContext {
  readonly wiring: Wiring;
  readonly #caches = new Map<CacheKind<Cache>, Cache>();
  #setup: Setup;
  #permissions = new Map<string, Permission>();
  #memberships = new Map<string, boolean | undefined>();
  #refreshing = Promise.resolve();

  private constructor(wiring: Wiring, setup: Setup) {
    this.wiring = wiring;
    this.#setup = setup;
  }

  static async open(wiring: Wiring): Promise<RepoContext> {
    return new RepoContext(wiring, await wiring.loadSetup(wiring));
  }

  get setup(): Setup {
    return this.#setup;
  }

  /** The repository's one instance of that class, made when it is first asked for. */
  cache<T extends Cache>(kind: CacheKind<T>): T {
    const known = this.#caches.get(kind);
    if (known instanceof kind) return known;
    const made = new kind(this.wiring.forge);
    this.#caches.set(kind, made);
    return made;
  }

  /** Before a write that cannot be undone: renews all that is shared. */
  async refresh(): Promise<void> {
    await this.reload();
    for (const cache of this.#caches.values()) await cache.refresh();
  }

  /** Catches up with the store, reads the policy again, and forgets who has which access. */
  async reload(): Promise<void> {
    await this.wiring.store.catchUp?.();
    this.#permissions = new Map();
    this.#memberships = new Map();
    // One at a time, or a slow read could put an older policy back after a newer one.
    const refreshed = this.#refreshing.then(async () => {
      this.#setup = await this.wiring.loadSetup(this.wiring, this.#setup);
    });
    this.#refreshing = refreshed.catch(() => undefined);
    await refreshed;
  }

  async permission(account: Account | null): Promise<Permission> {
    if (!account) return "none";
    // An answer that a refresh overtakes goes into the map that is thrown away.
    const known = this.#permissions;
    const permission = known.get(account.id) ?? (await this.wiring.forge.people.permission(account));
    known.set(account.id, permission);
    return permission;
  }

  /** Undefined where the token cannot tell. */
  isInTeam(account: Account, team: string): Promise<boolean | undefined> {
    return this.#membership(`${account.id} ${team}`, (people) => people.isInTeam?.(account, team));
  }

  /** Whether a name in CODEOWNERS stands for several people, and the account is one of them. */
  async isAmongOwners(account: Account, name: string): Promise<boolean | undefined> {
    if (!this.wiring.forge.people.isAmongOwners) return name.includes("/") && this.isInTeam(account, name);
    return this.#membership(`${account.id} owns ${name}`, (people) => people.isAmongOwners?.(account, name));
  }

  async #membership(key: string, ask: (people: Forge["people"]) => Promise<boolean | undefined> | undefined) {
    const known = this.#memberships;
    const isMember = known.has(key) ? known.get(key) : await ask(this.wiring.forge.people);
    known.set(key, isMember);
    return isMember;
  }

  /** Rejects while `reeve pause` is in force. It is never cached: the switch is for emergencies. */
  async refuseIfPaused(): Promise<void> {
    if (await this.wiring.forge.pause.isOn()) throw new Paused(this.wiring.forge.repository);
  }
}
