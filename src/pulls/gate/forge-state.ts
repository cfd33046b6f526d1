// What the forge says of the pull request itself. `reeve status` asks the same functions.
import { block, type Condition, pass, wait } from "../../domain/condition.ts";
import type { PullState } from "../../domain/pull-state.ts";
import type { GateFacts } from "./facts.ts";

export function open({ snapshot: { pull } }: { snapshot: PullState }): Condition {
  const seen = { order: "first", isOnForge: true } as const;
  const over = { ...seen, move: "nobody", kind: "unknown", source: "state" } as const;
  if (pull.state === "merged")
    return block("open", "It is already merged.", { ...over, cure: "There is nothing left to merge." });
  if (pull.state === "closed")
    return block("open", "It is closed.", { ...over, cure: "Reopen it if it should be merged." });
  if (!pull.draft) return pass("open", "It is open, and no draft.");
  const cure = "Mark it as ready for review.";
  return wait("open", "It is a draft.", { ...seen, move: "author", kind: "draft", source: "draft", cure });
}

export function noConflicts({ snapshot: { conflicts, pull } }: { snapshot: PullState }): Condition {
  if (conflicts === "none") return pass("conflicts", "There are no conflicts.");
  const seen = { source: "mergeability", isOnForge: true };
  if (conflicts !== "some") {
    const why = "The forge has not yet said whether it conflicts.";
    return wait("conflicts", why, { ...seen, move: "forge", kind: "unknown", lags: "briefly" });
  }
  const base = pull.base || "the target branch";
  return block("conflicts", `It conflicts with ${base}.`, {
    ...seen,
    move: "author",
    priority: "P0",
    kind: "conflict",
    cure: `Merge or rebase on ${base}, and resolve the conflicts.`,
  });
}

export function alone({ snapshot, below }: GateFacts): Condition {
  if (below !== undefined)
    return wait("stack", `It targets the branch of pull request ${below}, which goes first.`, {
      move: "nobody",
    });
  return snapshot.stacked
    ? wait("stack", "Merging it would merge the pull requests below it. They go first.", { move: "nobody" })
    : pass("stack", "It merges no other pull request.");
}
