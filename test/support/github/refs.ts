import type { Commit } from "./git.ts";
import type { Repository } from "./state.ts";
import type { World } from "./world.ts";

/** Where a test has the server depart from compare-and-swap, on refs outside refs/heads. */
export const refFaults = new WeakMap<
  Repository,
  "ignores beforeOid" | "creates over a ref" | "refuses updateRefs"
>();

const branchOf = (ref: string) => /^refs\/heads\/(.+)/.exec(ref)?.[1];

export function refAt({ branches, refs }: Repository, ref: string): Commit | undefined {
  const branch = branchOf(ref);
  return branch ? branches.get(branch) : refs.get(ref);
}

export function setRef(world: World, repository: Repository, ref: string, commit: Commit): void {
  const branch = branchOf(ref);
  if (branch) world.push(repository, branch, commit);
  else repository.refs.set(ref, commit);
}
