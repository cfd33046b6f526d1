import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { builtBefore, requireOwn, trainCommit } from "../own-branch.ts";
import type { Branches, BuildOutcome, BuiltCar, TrainRequest } from "../port.ts";
import { createRef, headOf, refusalOf } from "./branches.ts";
import type { Client } from "./client.ts";
import { GitHubError, onStatus, parseReply } from "./failure.ts";
import { createObject, deleteRef, forceRef, GIT, listRefs, readCommit } from "./git-data.ts";

const MERGES = "POST /repos/{owner}/{repo}/merges";
const NO_CI = "Work out a merge [skip ci]";

const Sha = z.object({ sha: z.string() });
const Merge = Sha.extend({ commit: z.object({ tree: Sha }), parents: z.array(Sha) });

type Tip = { commit: string; tree: string };

export function createBranches(client: Client): Branches {
  return {
    async tip(branch) {
      const commit = await headOf(client, branch);
      return commit === undefined ? undefined : { commit, tree: await treeOf(client, commit) };
    },
    treeOf: (commit) => treeOf(client, commit),
    async build(request) {
      requireOwn(request.branch);
      const before = await findBuilt(client, request);
      return (
        before ?? build(client, request).catch(onStatus([403, 404, 409, 422], ({ said }) => refusalOf(said)))
      );
    },
    async remove(branch) {
      requireOwn(branch);
      await remove(client, branch);
    },
    async list(prefix) {
      const refs = await listRefs(client, `refs/heads/${prefix}`);
      return refs.map((ref) => ref.slice("refs/heads/".length));
    },
  };
}

const treeOf = async (client: Client, commit: string) => (await readCommit(client, commit)).tree.sha;

async function remove(client: Client, branch: string): Promise<void> {
  await deleteRef(client, `refs/heads/${branch}`).catch(async (error: unknown) => {
    // 422 is the answer both for a branch that is gone and for one that a rule keeps.
    if (!(error instanceof GitHubError) || (await headOf(client, branch))) throw error;
  });
}

async function findBuilt(client: Client, request: TrainRequest): Promise<BuildOutcome | undefined> {
  const commit = await headOf(client, request.branch);
  if (!commit) return undefined;
  const { tree, message } = await readCommit(client, commit);
  return builtBefore(request, { commit, tree: tree.sha, message });
}

async function build(client: Client, request: TrainRequest): Promise<BuildOutcome> {
  const { branch, base, pulls, method } = request;
  const cars: BuiltCar[] = [];
  let tree = await treeOf(client, base);
  const conflict = await onScratch(client, branch, { tree, parent: base }, async (scratch) => {
    for (const { number, head } of pulls) {
      if (method !== "merge" && cars.length > 0) await scratch.reset({ tree, parent: base });
      const merged = await scratch.merge(head);
      if (merged === undefined) return number;
      tree = merged;
      cars.push({ number, tree });
    }
    return undefined;
  });
  if (conflict !== undefined) return { result: "conflict", number: conflict };
  // None of the scratch commits is among its parents: one that skips CI would do so for the whole push.
  const commit = await createObject(client, "commits", { ...trainCommit(request, cars), tree });
  const complaint = await createRef(client, `refs/heads/${branch}`, commit);
  if (complaint === undefined) return { result: "built", commit, cars };
  return (await findBuilt(client, request)) ?? refusalOf(complaint);
}

/** A commit with those files, on that parent. */
type Start = { tree: string; parent: string };

type Scratch = {
  /** Gives the tree after GitHub's own three-way merge of that commit, or undefined for a conflict. */
  merge(commit: string): Promise<string | undefined>;
  reset(start: Start): Promise<void>;
};

/** GitHub merges only into a branch, so this lends one beside `branch`, on which every commit skips CI. */
async function onScratch<T>(
  client: Client,
  branch: string,
  start: Start,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const name = `${branch}-scratch`;
  const disturbed = () =>
    new ServiceError({ message: `${name} was changed while Reeve merged on it.`, transient: true });
  const commitOf = async ({ tree, parent }: Start): Promise<Tip> => ({
    commit: await createObject(client, "commits", { message: NO_CI, tree, parents: [parent] }),
    tree,
  });
  const force = (sha: string) => forceRef(client, `refs/heads/${name}`, sha);

  let tip = await commitOf(start);
  const requireUnmoved = async () => {
    if ((await headOf(client, name)) !== tip.commit) throw disturbed();
  };
  await client
    .write(`POST ${GIT}/refs`, { ref: `refs/heads/${name}`, sha: tip.commit })
    .catch(
      onStatus([422], (error) =>
        /already exists/i.test(error.said) ? force(tip.commit) : Promise.reject(error),
      ),
    );

  const scratch: Scratch = {
    async reset(next) {
      const moved = await commitOf(next);
      await force(moved.commit).catch((error: unknown) => requireUnmoved().then(() => Promise.reject(error)));
      tip = moved;
    },
    async merge(head) {
      let reply: unknown;
      try {
        reply = await client.write(MERGES, { base: name, head, commit_message: NO_CI });
      } catch (error) {
        await requireUnmoved();
        if (error instanceof GitHubError && error.status === 409 && /merge conflict/i.test(error.said))
          return undefined;
        throw error;
      }
      // With no body, the branch holds that commit already.
      if (!reply) return requireUnmoved().then(() => tip.tree);
      const { sha, commit, parents } = parseReply(MERGES, Merge, reply);
      if (parents[0]?.sha !== tip.commit) throw disturbed();
      tip = { commit: sha, tree: commit.tree.sha };
      return tip.tree;
    },
  };
  // One that stays is found by `list`, and is no reason to lose the result.
  return work(scratch).finally(() => remove(client, name).catch(() => {}));
}
