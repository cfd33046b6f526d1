import type { Forge } from "../adapters/forge/port.ts";
import type { Model, Models } from "../adapters/model/port.ts";
import type { Sandbox } from "../adapters/sandbox/port.ts";
import type { Store } from "../adapters/store/port.ts";
import { loadSetup, type Setup } from "../app/repository-setup.ts";
import type { Account, Permission } from "../domain/account.ts";
import { ServiceError } from "../domain/errors.ts";
import { comesFrom, type PullRequest, type Repository } from "../domain/pull.ts";
import type { Trust } from "../domain/trust.ts";
import type { PolicyAdditions } from "../policy/environment.ts";
import type { Policy } from "../policy/schema.ts";
import { OpenPulls } from "../pulls/open-pulls.ts";
import { guardingSameHead } from "../pulls/same-head-check.ts";
import { isLasting } from "../pulls/stack.ts";
import type { Mask } from "../text/secrets.ts";
import { openLedger } from "../trust/ledger.ts";
import type { Process } from "./this-process.ts";

/** Everything that a host hands to the loop for one repository. */
export type Wiring = {
  forge: Forge;
  store: Store;
  models: Models | undefined;
  issueModel: Model | undefined;
  /** Where the tests of a fix run. With none, nothing runs. */
  sandbox?: Sandbox | undefined;
  mask: Mask;
  now: () => Date;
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
  readonly openPulls: OpenPulls;
  #setup: Setup;
  #permissions = new Map<string, Permission>();
  #memberships = new Map<string, boolean>();
  #refreshing = Promise.resolve();

  private constructor(wiring: Wiring, setup: Setup) {
    const { forge } = wiring;
    this.openPulls = new OpenPulls(forge);
    this.wiring = { ...wiring, forge: { ...forge, checks: guardingSameHead(forge.checks, this.openPulls) } };
    this.#setup = setup;
  }

  static async open(wiring: Wiring): Promise<RepoContext> {
    return new RepoContext(wiring, await loadSetup(wiring));
  }

  get setup(): Setup {
    return this.#setup;
  }

  /** Before a write that cannot be undone: renews all that is shared. */
  async refresh(): Promise<void> {
    await this.reload();
    if (this.openPulls.isListed) await this.openPulls.catchUp();
  }

  /** Catches up with the store, reads the policy again, and forgets who has which access. */
  async reload(): Promise<void> {
    await this.wiring.store.catchUp?.();
    this.#permissions = new Map();
    this.#memberships = new Map();
    // One at a time, or a slow read could put an older policy back after a newer one.
    const refreshed = this.#refreshing.then(async () => {
      this.#setup = await loadSetup(this.wiring, this.#setup);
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

  /** False also where the token cannot tell. */
  async isInTeam(account: Account, team: string): Promise<boolean> {
    const key = `${account.id} ${team}`;
    const known = this.#memberships;
    const isMember = known.get(key) ?? (await this.wiring.forge.people.isInTeam(account, team)) === true;
    known.set(key, isMember);
    return isMember;
  }

  async trustOf(account: Account | null): Promise<Trust> {
    if (!account) return { score: 0, tier: "untrusted", mark: undefined };
    return openLedger(this.wiring, this.#setup.policy.trust).trustOf(account, this.wiring.now());
  }

  /** Rejects while `reeve pause` is in force. It is never cached: the switch is for emergencies. */
  async refuseIfPaused(): Promise<void> {
    if (await this.wiring.forge.pause.isOn()) throw new Paused(this.wiring.forge.repository);
  }

  /** The open pull request that this one is stacked on. A release from a lasting branch is no stack. */
  below({ base }: PullRequest): PullRequest | undefined {
    const { repository } = this.wiring.forge;
    if (isLasting(base, repository, this.#setup.policy)) return undefined;
    return this.openPulls.find((pull) => pull.headBranch === base && comesFrom(pull, repository));
  }

  listOpenPulls(): Promise<PullRequest[]> {
    return this.openPulls.list();
  }

  /** Takes in a fresher look at a pull request, and gives the other open ones that have its head. */
  sameHeadAs(pull: PullRequest): PullRequest[] {
    this.openPulls.note(pull);
    return this.openPulls.at(pull.head).filter(({ number }) => number !== pull.number);
  }
}
