import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { builtBefore, requireOwn, trainCommit } from "../own-branch.ts";
import type { Branches, BuildOutcome, BuiltCar, TrainRequest } from "../port.ts";
import { refused } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import { headOf, readTip, WRITE_CURE } from "./proposals.ts";
import { faultOf } from "./replies.ts";
import { hasGit, inScratchClone, NO_GIT, type Remote, type ScratchClone } from "./scratch-clone.ts";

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
    async build(request) {
      requireOwn(request.branch);
      const before = await findBuilt(client, request);
      if (before) return before;
      if (!(await hasGit(remote.env))) return refused(NO_GIT);
      const commits = [request.base, ...request.pulls.map(({ head }) => head)];
      const outcome = await inScratchClone(remote, commits, (clone) => build(clone, request));
      return outcome.result === "refused" ? ((await findBuilt(client, request)) ?? outcome) : outcome;
    },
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

async function findBuilt(client: Client, request: TrainRequest): Promise<BuildOutcome | undefined> {
  const tip = await readTip(client, request.branch);
  return tip && builtBefore(request, { ...tip, tree: await treeOf(client, tip.commit) });
}

async function build(clone: ScratchClone, request: TrainRequest): Promise<BuildOutcome> {
  const cars: BuiltCar[] = [];
  let tip = request.base;
  for (const { number, head } of request.pulls) {
    const tree = await clone.merge(tip, head);
    // Gitea 1.25 sees a conflict where git follows a rename or a new mode, and would stop the landing midway.
    // Of the first, it has said already that it merges.
    if (tree === undefined || (cars.length > 0 && (await clone.differInKind(tip, head))))
      return { result: "conflict", number };
    cars.push({ number, tree });
    const parents = request.method === "merge" ? [tip, head] : [tip];
    tip = await clone.commit({ tree, parents, message: "Work out a merge" });
  }
  const commit = await clone.commit({ ...trainCommit(request, cars), tree: `${tip}^{tree}` });
  const complaint = await clone.createBranch(request.branch, commit);
  if (complaint === undefined) return { result: "built", commit, cars };
  return refused(`Gitea refused the branch ${request.branch}: ${complaint}. ${WRITE_CURE}`);
}
