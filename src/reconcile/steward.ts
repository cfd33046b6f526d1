import type { Account, Permission } from "../domain/account.ts";
import type { PullRequest } from "../domain/pull.ts";
import type { Forge } from "../forge/port.ts";
import type { Model, Models } from "../model/port.ts";
import type { PolicyAdditions } from "../policy/environment.ts";
import type { Policy } from "../policy/schema.ts";
import type { Store } from "../store/port.ts";
import type { Mask } from "../text/secrets.ts";
import { loadSetup, type Setup } from "./setup.ts";

/** Everything that a host hands to the loop for one repository. */
export type Wiring = {
  forge: Forge;
  store: Store;
  models: Models | undefined;
  issueModel: Model | undefined;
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
};

/** One repository's wiring, and the reads that its items share until the next `refresh`. */
export class Steward {
  readonly wiring: Wiring;
  #setup: Setup;
  #permissions = new Map<string, Permission>();
  #open = new Map<number, PullRequest>();

  private constructor(wiring: Wiring, setup: Setup) {
    this.wiring = wiring;
    this.#setup = setup;
  }

  static async open(wiring: Wiring): Promise<Steward> {
    return new Steward(wiring, await loadSetup(wiring));
  }

  get setup(): Setup {
    return this.#setup;
  }

  /** Reads the policy again, and forgets who has which access. */
  async refresh(): Promise<void> {
    this.#permissions = new Map();
    this.#setup = await loadSetup(this.wiring, this.#setup);
  }

  async permission(account: Account | null): Promise<Permission> {
    if (!account) return "none";
    const permission =
      this.#permissions.get(account.id) ?? (await this.wiring.forge.people.permission(account));
    this.#permissions.set(account.id, permission);
    return permission;
  }

  async listOpenPulls(): Promise<PullRequest[]> {
    const pulls = await this.wiring.forge.pulls.listOpen();
    this.#open = new Map(pulls.map((pull) => [pull.number, pull]));
    return pulls;
  }

  /** Takes in a fresher look at a pull request, and gives the other open ones that have its head. */
  twinsOf(pull: PullRequest): PullRequest[] {
    if (pull.state === "open") this.#open.set(pull.number, pull);
    else this.#open.delete(pull.number);
    return [...this.#open.values()].filter(
      ({ number, head }) => head === pull.head && number !== pull.number,
    );
  }
}
