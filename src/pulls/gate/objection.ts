import { isHoldTitle } from "../../comments/markers.ts";
import { loginOf } from "../../comments/speakers.ts";
import { block, type Remedy, type Unmet } from "../../domain/condition.ts";
import { isHoldLabel } from "../../domain/hold-labels.ts";
import { placeText } from "../../domain/place.ts";
import type { Problem } from "../../domain/problem.ts";
import type { PullState } from "../../domain/pull-state.ts";

export const RAISED: Remedy = { move: "author", priority: "P1", kind: "human-comment", isOnForge: true };

/** Something that `source` has said against the merge, for the gate and for `reeve status`. */
export function objection(
  source: string,
  problems: Problem[],
  remedy: Partial<Remedy>,
  why = `${source} objects.`,
): Unmet {
  return block(source, why, { ...RAISED, problems, ...remedy });
}

export function openThread(source: string, problem: Problem, url: string): Unmet {
  const cure = `Answer ${source}, and resolve the thread.`;
  const remedy = { ...RAISED, kind: "thread", problems: [problem], cure, url } satisfies Remedy;
  const place = problem.path ? ` on ${placeText({ ...problem, path: problem.path })}` : "";
  return block(source, `${source} has an open thread${place}.`, { ...remedy, quote: problem.text });
}

/** The markers in the pull request's title and labels. Each stands for as long as it is there. */
export function declaredHolds(pull: PullState["pull"], holdLabels: readonly string[]): Unmet[] {
  const { author = null, title = "", labels = [], url } = pull;
  const holds = labels
    .filter((label) => isHoldLabel(label, holdLabels))
    .map((label) => {
      const cure = "Take the label off once it can merge.";
      return block(label, `It has the label ${label}.`, {
        ...RAISED,
        move: "maintainer",
        cure,
        url,
        needs: "release",
      });
    });
  const cure = "Edit that out of the title once it can merge.";
  return isHoldTitle(title)
    ? [
        ...holds,
        objection(loginOf(author), [{ text: title }], { cure, url }, "The title says not to merge it."),
      ]
    : holds;
}
