import { RepositoryFiles } from "../../../policy/load.ts";
import type { PullReading } from "../pull-reading.ts";
import type { Client } from "./client.ts";
import { giteaFiles } from "./files.ts";
import { connect, type GiteaAddress } from "./open.ts";
import { giteaPulls } from "./pulls.ts";
import { listOf, User } from "./schemas.ts";

/** Needs no more than read access. */
export async function readGiteaPull(
  address: GiteaAddress,
  number: number,
  policyPaths: string[],
): Promise<PullReading> {
  const { client, webUrl, self } = await connect(address);
  const snapshot = await giteaPulls(client).snapshot(number);
  const [insiders, tree] = await Promise.all([
    readInsiders(client),
    giteaFiles(client, webUrl).defaultBranch(),
  ]);
  return {
    reading: { state: snapshot, source: "forge", viewer: self, insiders },
    snapshot,
    policyFile: await new RepositoryFiles(tree).find(policyPaths),
  };
}

/** Only an admin may ask for someone's permission, but any reader may ask who can be assigned work. */
async function readInsiders(client: Client): Promise<Set<string>> {
  const assignable = await client.get("assignees", listOf(User));
  return new Set(assignable.map(({ id }) => id));
}
