import { BY_APPROVAL, type Condition, type Remedy, type Replaying } from "../../domain/condition.ts";
import { blocks } from "../../domain/finding.ts";
import { may } from "../../policy/abilities.ts";
import type { PullFacts } from "../facts.ts";
import type { ReviewState } from "../review-state.ts";
import { BY_ITSELF, DECISION, FAULT, TRIES_AGAIN } from "./review-remedies.ts";

const OBJECTION = { priority: "P1", kind: "ci-comment" } as const;

/** What lifts a verdict that is no approval. */
export function verdictRemedy(facts: PullFacts, state: ReviewState, closing: Condition): Remedy & Replaying {
  if (state.decision === "close") return { ...closeRemedy(facts, closing), ...OBJECTION };
  if (state.decision !== "request-changes") return reviewRemedy(state);
  if (state.remedy) {
    const { cure, countedAs: _, ...admission } = state.remedy;
    return { ...admission, ...OBJECTION, cure: `Push a fix. ${cure}` };
  }
  const [first, ...others] = state.verdict?.findings.filter(blocks) ?? [];
  const dismiss = `\`/reeve dismiss ${first?.id ?? "ID"}\``;
  const how = others.length > 0 ? `dismiss it by its id, as in ${dismiss}` : `comment ${dismiss}`;
  const cure = `Push a fix, and Reeve reviews it again. If ${others.length > 0 ? "a" : "the"} finding is wrong, a maintainer can ${how}.`;
  return { ...OBJECTION, move: "author", cure, isLiftedByApproval: true };
}

function closeRemedy({ setup, reopenedByMaintainer }: PullFacts, closing: Condition): Remedy {
  const byMaintainer: Remedy = { ...DECISION, task: "close" };
  if (closing.state !== "pass") {
    const cure = `${closing.why} Push a change.`;
    return reopenedByMaintainer ? { ...BY_APPROVAL, move: "author", cure } : { ...byMaintainer, cure };
  }
  const appeal = "If you disagree, say here why it belongs.";
  if (!may(setup.policy, "close")) return { ...byMaintainer, cure: `${appeal} A maintainer can close it.` };
  // No command counts while it is closed.
  const cure = `${appeal} A maintainer can reopen it for good, and then comment \`/reeve approve\`.`;
  return { ...DECISION, move: "reeve", cure };
}

/** What lifts a review that has not begun, has not finished, or leaves the decision to a person. */
export function reviewRemedy({ remedy, due, retryAt, setback }: ReviewState): Remedy & Replaying {
  if (remedy) return remedy;
  if (due || (retryAt && setback?.transient)) return BY_ITSELF;
  if (!setback) return retryAt ? { ...DECISION, cure: TRIES_AGAIN } : DECISION;
  return {
    ...FAULT,
    command: "/reeve review",
    cure: retryAt ? TRIES_AGAIN : "A maintainer can comment `/reeve review` to try again.",
  };
}
