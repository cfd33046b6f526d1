import { UsageError } from "../../domain/errors.ts";
import { mayBeBranch } from "./names.ts";
import { type BuildOutcome, type BuiltCar, OWN_BRANCHES, type TrainRequest } from "./port.ts";
import { refused } from "./refusals.ts";

/** Every write of `Branches` passes here first. */
export function requireOwn(branch: string): void {
  if (branch.startsWith(OWN_BRANCHES) && mayBeBranch(branch)) return;
  throw new UsageError({
    place: JSON.stringify(branch),
    problem: "this is no branch of Reeve's",
    cure: `Reeve builds and removes only branches below ${OWN_BRANCHES}.`,
  });
}

/**
 * A train is one commit, whose message records the request and each tree. The branch's name keeps two tries
 * from sharing a commit, and so its checks. With a `#`, the forge would note the commit on every pull request.
 */
export function trainCommit({ branch, base, pulls, method }: TrainRequest, cars: BuiltCar[]) {
  const lines = [
    `Test ${pulls.length === 1 ? "pull request" : "pull requests"} ${pulls.map(({ number }) => number).join(", ")}`,
    "",
    "Reeve merges the pull requests themselves, and then removes this branch.",
    "",
    `Branch: ${branch}`,
    `Base: ${base}`,
    `Method: ${method}`,
    ...pulls.map(({ number, head }, index) => `Pull: ${number} head ${head} tree ${cars[index]?.tree}`),
  ];
  return { message: lines.join("\n"), parents: [...new Set([base, ...pulls.map(({ head }) => head)])] };
}

/** What `build` gives when the branch is there already. */
export function builtBefore(
  request: TrainRequest,
  tip: { commit: string; tree: string; message: string },
): BuildOutcome {
  const cars = [...tip.message.matchAll(/^Pull: (\d+) head \w+ tree (\w+)$/gm)].map(
    ([, number, tree = ""]) => ({
      number: Number(number),
      tree,
    }),
  );
  const isSame =
    tip.message.trimEnd() === trainCommit(request, cars).message && cars.at(-1)?.tree === tip.tree;
  if (isSame) return { result: "built", commit: tip.commit, cars };
  return refused(`The branch ${request.branch} holds something else already. Delete it.`);
}
