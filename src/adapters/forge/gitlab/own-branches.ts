import { createHash } from "node:crypto";
import { z } from "zod";
import { buildByGit } from "../build-by-git.ts";
import { requireOwn } from "../own-branch.ts";
import type { Branches } from "../port.ts";
import type { Remote } from "../scratch-clone.ts";
import { branchPath, type Client } from "./client.ts";
import { readTip, WRITE_CURE } from "./commits.ts";

const Entry = z.object({ id: z.string(), name: z.string(), mode: z.string(), type: z.string() });
const Named = z.object({ name: z.string() });

export function gitlabBranches(client: Client, remote: Remote): Branches {
  async function tipWithTree(branch: string) {
    const tip = await readTip(client, branch);
    return tip && { ...tip, tree: await treeOf(client, tip.commit) };
  }
  return {
    async tip(branch) {
      const tip = await tipWithTree(branch);
      return tip && { commit: tip.commit, tree: tip.tree };
    },
    treeOf: (commit) => treeOf(client, commit),
    build: (request) =>
      buildByGit(request, {
        remote,
        readTip: tipWithTree,
        refusal: (complaint) => `GitLab refused the branch ${request.branch}: ${complaint}. ${WRITE_CURE}`,
      }),
    async remove(branch) {
      requireOwn(branch);
      await client.write("DELETE", branchPath(branch));
    },
    async list(prefix) {
      const found = await client.list(
        `repository/branches?search=${encodeURIComponent(`^${prefix}`)}`,
        Named,
      );
      return found.map(({ name }) => name).filter((name) => name.startsWith(prefix));
    },
  };
}

/** GitLab tells the id of every tree but a commit's own, so that is worked out from its entries, as git does it. */
export async function treeOf(client: Client, commit: string): Promise<string> {
  const entries = await client.list(
    `repository/tree?ref=${encodeURIComponent(commit)}&pagination=keyset`,
    Entry,
  );
  const sortKey = ({ name, type }: z.infer<typeof Entry>) => Buffer.from(type === "tree" ? `${name}/` : name);
  const content = Buffer.concat(
    entries
      .sort((one, other) => Buffer.compare(sortKey(one), sortKey(other)))
      .flatMap(({ mode, name, id }) => [Buffer.from(`${Number(mode)} ${name}\0`), Buffer.from(id, "hex")]),
  );
  const hash = createHash(commit.length === 64 ? "sha256" : "sha1");
  return hash.update(`tree ${content.length}\0`).update(content).digest("hex");
}
