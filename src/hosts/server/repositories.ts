import type { Address, Site } from "../../adapters/forge/address.ts";
import type { Installation } from "../../adapters/forge/github/app.ts";
import { groupOf, type RepositoryName } from "../../adapters/queue/port.ts";
import { nameOf } from "../../app/local-run.ts";
import { UsageError } from "../../domain/errors.ts";
import type { RateLimits } from "../../engine/rate-limits.ts";
import type { Telemetry } from "./telemetry.ts";

type Setting = {
  sites: Site[];
  /** From the command line. */
  listed: Address[];
  /** Set when Reeve is a GitHub App. */
  installations: (() => Promise<Installation[]>) | undefined;
  limits: RateLimits;
  telemetry: Telemetry;
};

export const idOf = (address: Address) => groupOf({ repository: nameOf(address) });

const byId = (addresses: Address[]) => new Map(addresses.map((address) => [idOf(address), address]));

/** Which repositories this server looks after. */
export class Repositories {
  readonly #setting: Setting;
  readonly #listed: Map<string, Address>;
  /** The site whose repositories are those that the App is installed on. */
  readonly #appSite: Site | undefined;
  readonly #sites: Map<string, Site>;
  /** Found through an installation, or named by a delivery and then opened. */
  #found = new Map<string, Address>();
  #hasListed = false;
  /** Why the App's repositories could not all be listed, the last time. It is masked. */
  #listingFault: string | undefined;

  constructor(setting: Setting) {
    const { sites, listed, installations } = setting;
    const isChosenByHand = listed.some(({ site }) => site.hasApps);
    this.#setting = setting;
    this.#listed = byId(listed);
    this.#appSite = installations && !isChosenByHand ? sites.find(({ hasApps }) => hasApps) : undefined;
    this.#sites = new Map(sites.map((site) => [nameOf({ site, owner: "", name: "" }).site, site]));
  }

  all(): Address[] {
    return [...this.#listed.values(), ...this.#found.values()];
  }

  /** Its list is whole if a repository that is not on it is not meant to be served. */
  listing() {
    const isKnown = this.#appSite ? this.#hasListed && !this.#listingFault : this.#listed.size > 0;
    return { repositories: this.all().map(nameOf), isListWhole: isKnown, listingFault: this.#listingFault };
  }

  /** Undefined unless it may be served. The site, where credentials go, is always one of the operator's. */
  admit(repository: RepositoryName): Address | undefined {
    const listed = this.#listed.get(groupOf({ repository }));
    if (listed) return listed;
    const site = this.#sites.get(repository.site);
    const isOpen = site && (this.#listed.size === 0 || site === this.#appSite);
    return isOpen ? { ...repository, site } : undefined;
  }

  /** A shared queue can hold jobs from a server with other settings. */
  addressOf(repository: RepositoryName): Address {
    const address = this.admit(repository);
    if (address) return address;
    const place = `${repository.owner}/${repository.name}`;
    throw new UsageError({
      place,
      problem: "it is not served here",
      cure: "Add it to the list of a running server.",
    });
  }

  /** For one that has been opened, which shows that the credentials reach it. */
  adopt(address: Address): void {
    if (!this.#listed.has(idOf(address))) this.#found.set(idOf(address), address);
  }

  /** Asks where the App is installed. An installation that cannot be read keeps its repositories. */
  async refresh(): Promise<void> {
    const site = this.#appSite;
    const { telemetry, installations: list } = this.#setting;
    if (!site || !list) return;
    const installations = await list().catch(async (error: unknown) => {
      this.#listingFault = await telemetry.describe(error);
      throw error;
    });
    const lists: Address[][] = [];
    const faults: unknown[] = [];
    for (const installation of installations)
      lists.push(await this.#repositoriesOf(site, installation, faults));
    this.#listingFault = faults.length > 0 ? await telemetry.describe(faults[0]) : undefined;
    this.#hasListed = true;
    const elsewhere = [...this.#found.values()].filter((address) => address.site !== site);
    this.#found = byId([...elsewhere, ...lists.flat()]);
  }

  async #repositoriesOf(
    site: Site,
    { owner, repositories }: Installation,
    faults: unknown[],
  ): Promise<Address[]> {
    const { limits, telemetry } = this.#setting;
    const installation = nameOf({ site, owner, name: "" });
    try {
      if (limits.waitMs(installation) === 0) return (await repositories()).map((one) => ({ site, ...one }));
    } catch (error) {
      faults.push(error);
      limits.note(installation, error);
      await telemetry.fault("An installation's repositories could not be listed", error, { owner });
    }
    return [...this.#found.values()].filter(
      (address) => address.site === site && address.owner.toLowerCase() === owner.toLowerCase(),
    );
  }
}
