import { builtBefore, requireOwn, trainCommit } from "./own-branch.ts";
import type { BuildOutcome, BuiltCar, TrainRequest } from "./port.ts";
import { refused } from "./refusals.ts";
import { hasGit, inScratchClone, NO_GIT, type Remote, type ScratchClone } from "./scratch-clone.ts";

type Builder = {
  remote: Remote;
  readTip(branch: string): Promise<{ commit: string; tree: string; message: string } | undefined>;
  /** For a forge that refuses some merges which git makes. */
  seesConflict?(clone: ScratchClone, tip: string, head: string): Promise<boolean>;
  refusal(complaint: string): string;
};

/** `Branches.build`, for a forge whose API merges only pull requests. */
export async function buildByGit(request: TrainRequest, builder: Builder): Promise<BuildOutcome> {
  requireOwn(request.branch);
  const findBuilt = async () => {
    const tip = await builder.readTip(request.branch);
    return tip && builtBefore(request, tip);
  };
  const before = await findBuilt();
  if (before) return before;
  if (!(await hasGit(builder.remote.env))) return refused(NO_GIT);
  const commits = [request.base, ...request.pulls.map(({ head }) => head)];
  const outcome = await inScratchClone(builder.remote, commits, (clone) => build(clone, request, builder));
  return outcome.result === "refused" ? ((await findBuilt()) ?? outcome) : outcome;
}

async function build(clone: ScratchClone, request: TrainRequest, builder: Builder): Promise<BuildOutcome> {
  const cars: BuiltCar[] = [];
  let tip = request.base;
  for (const { number, head } of request.pulls) {
    const tree = await clone.merge(tip, head);
    // Of the first, the forge has said already that it merges.
    if (tree === undefined || (cars.length > 0 && (await builder.seesConflict?.(clone, tip, head))))
      return { result: "conflict", number };
    cars.push({ number, tree });
    const parents = request.method === "merge" ? [tip, head] : [tip];
    tip = await clone.commit({ tree, parents, message: "Work out a merge" });
  }
  const commit = await clone.commit({ ...trainCommit(request, cars), tree: `${tip}^{tree}` });
  const complaint = await clone.createBranch(request.branch, commit);
  return complaint === undefined ? { result: "built", commit, cars } : refused(builder.refusal(complaint));
}
