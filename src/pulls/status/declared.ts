import { isHoldLabel, isHoldTitle } from "../../comments/markers.ts";
import { loginOf } from "../../comments/speakers.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { Obstacle } from "./report.ts";

type Declared = Partial<Pick<PullRequest, "author" | "title" | "labels" | "url">>;

/** The markers in the pull request's title and labels. Each stands for as long as it is there. */
export function declaredHolds(pull: Declared, holdLabels: readonly string[]): Obstacle[] {
  const { author = null, title = "", labels = [] } = pull;
  const holds = labels
    .filter((label) => isHoldLabel(label, holdLabels))
    .map((label) =>
      hold(pull, label, "maintainer", `It has the label ${label}.`, "Take the label off once it can merge."),
    );
  const cure = "The title says not to merge it. Edit that out once it can merge.";
  return isHoldTitle(title) ? [...holds, hold(pull, loginOf(author), "author", title, cure)] : holds;
}

export function descriptionHold(pull: Declared, words: string): Obstacle {
  const cure = "The description says not to merge it. Edit that out once it can merge.";
  return hold(pull, loginOf(pull.author ?? null), "author", words, cure);
}

function hold(
  { url }: Declared,
  source: string,
  move: Obstacle["move"],
  text: string,
  cure: string,
): Obstacle {
  return {
    priority: "P1",
    kind: "human-comment",
    source,
    problems: [{ text }],
    cure,
    move,
    ...(url && { url }),
  };
}
