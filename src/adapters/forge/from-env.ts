import type { Env } from "../../domain/env.ts";
import type { Address, Driver, Site } from "./driver.ts";
import { gitea } from "./gitea/driver.ts";
import { github } from "./github/driver.ts";
import { gitlab } from "./gitlab/driver.ts";
import type { Forge } from "./port.ts";

/** The forges beside GitHub. Each is there only if the operator has set it up. */
const DRIVERS: Driver[] = [gitea, gitlab];

/** A bare OWNER/NAME is on the first. */
export function sitesOf(env: Env): [Site, ...Site[]] {
  const others = DRIVERS.flatMap((driver): Site[] => {
    const site = driver.siteIn(env);
    return site ? [{ ...site, kind: driver.kind, driver }] : [];
  });
  const fallback = { ...github.siteIn(env), kind: github.kind, driver: github };
  const implied = others.filter(({ isImplied }) => isImplied);
  const [first, ...rest] = others.filter(({ isImplied }) => !isImplied);
  return first ? [first, ...rest, fallback, ...implied] : [fallback, ...implied];
}

export function forgeFromEnv(address: Address, env: Env): Promise<Forge> {
  return address.site.driver.open(address, env);
}
