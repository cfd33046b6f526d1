import { RepositoryFiles } from "../../../policy/load.ts";
import { unreadable } from "../http.ts";
import type { PullReading } from "../pull-reading.ts";
import { connect, type GitLabAddress } from "./connect.ts";
import { gitlabFiles } from "./files.ts";
import { DEVELOPER, Member } from "./people.ts";
import { snapshotReader } from "./snapshot.ts";

/** Needs no more than the scope `read_api`. */
export async function readGitLabPull(
  address: GitLabAddress,
  number: number,
  policyPaths: string[],
): Promise<PullReading> {
  const { client, self } = await connect(address);
  const snapshot = await snapshotReader(client)(number);
  const [members = [], tree] = await Promise.all([
    client.list("members/all", Member).catch(unreadable),
    gitlabFiles(client).defaultBranch(),
  ]);
  const insiders = new Set(members.filter(({ level }) => level >= DEVELOPER).map(({ id }) => id));
  return {
    reading: { state: snapshot, source: "forge", viewer: self, insiders },
    snapshot,
    policyFile: await new RepositoryFiles(tree).find(policyPaths),
  };
}
