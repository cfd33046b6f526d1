import type { Env } from "../../domain/env.ts";
import type { Events } from "./events-port.ts";
import type { Inspection } from "./inspection.ts";
import type { Forge } from "./port.ts";
import type { PullReading } from "./pull-reading.ts";

/** A forge that the operator has set up. Credentials go to these and nowhere else. */
export type Site = {
  kind: string;
  url: string;
  host: string;
  pathPrefix: string;
  driver: Driver;
  /** An owner may hold slashes, and in a web address `/-/` ends the repository's path. */
  hasSubgroups?: boolean;
  /** Issue `#7` and pull request `!7` can both exist. */
  numbersItemsApart?: boolean;
  /** Reeve can run there as a GitHub App. */
  hasApps?: boolean;
  /** Only a token is set, which may be there for another program. So a bare OWNER/NAME is not on this site. */
  isImplied?: boolean;
};

export type Address = { site: Site; owner: string; name: string };

/** All that the hosts know of one kind of forge. It loads its adapter only when it is called. */
export interface Driver {
  readonly kind: string;
  /** Undefined if the operator has set up none. */
  siteIn(env: Env): Omit<Site, "kind" | "driver"> | undefined;
  open(address: Address, env: Env): Promise<Forge>;
  /** One pull request, and the first of `policyPaths` on the default branch, in as few requests as can be. */
  readPull(address: Address, env: Env, number: number, policyPaths: string[]): Promise<PullReading>;
  events(): Promise<Events>;
  /** For `reeve doctor`. */
  inspect(address: Address, env: Env): Promise<Inspection>;
}
