import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { buildByGit } from "../build-by-git.ts";
import { requireOwn } from "../own-branch.ts";
import type { Branches } from "../port.ts";
import type { Remote } from "../scratch-clone.ts";
import { branchPath, type Client } from "./client.ts";
import { headOf, readTip, WRITE_CURE } from "./proposals.ts";
import { faultOf } from "./replies.ts";

const Tree = z.object({ sha: z.string() });
const Ref = z.object({ ref: z.string() });
/** A lone ref of exactly that name may come with no list around it. */
const Refs = z.union([z.array(Ref), Ref.transform((ref) => [ref])]);
const HEADS = "refs/heads/";

export function giteaBranches(client: Client, remote: Remote): Branches {
  return {
    async tip(branch) {
      const commit = await headOf(client, branch);
      return commit === undefined ? undefined : { commit, tree: await treeOf(client, commit) };
    },
    treeOf: (commit) => treeOf(client, commit),
    build: (request) =>
      buildByGit(request, {
        remote,
        async readTip(branch) {
          const tip = await readTip(client, branch);
          return tip && { ...tip, tree: await treeOf(client, tip.commit) };
        },
        // Gitea 1.25 sees a conflict where git follows a rename or a new mode, and would stop the landing midway.
        seesConflict: (clone, tip, head) => clone.differInKind(tip, head),
        refusal: (complaint) => `Gitea refused the branch ${request.branch}: ${complaint}. ${WRITE_CURE}`,
      }),
    async remove(branch) {
      requireOwn(branch);
      const reply = await client.send({ method: "DELETE", path: branchPath(branch) });
      // For a branch that is gone, Gitea may answer 500.
      if (!reply.ok && (await headOf(client, branch))) throw faultOf(reply);
    },
    async list(prefix) {
      const refs = await client.find(
        `git/${HEADS}${prefix.split("/").map(encodeURIComponent).join("/")}`,
        Refs,
      );
      return (refs ?? []).map(({ ref }) => ref.slice(HEADS.length)).filter((name) => name.startsWith(prefix));
    },
  };
}

/** Asked by a commit's id alone, Gitea gives that id as the tree's. */
async function treeOf(client: Client, commit: string): Promise<string> {
  const { sha } = await client.get(`git/trees/${encodeURIComponent(`${commit}^{tree}`)}?per_page=1`, Tree);
  if (sha !== commit) return sha;
  throw new ServiceError({ message: `Gitea does not say which tree ${commit} has.`, transient: false });
}
