import { type Issue, MAINTAINER, REEVE } from "../world/items.ts";
import type { Evidence } from "./evidence.ts";
import { those } from "./pulls.ts";

export type IssueFacts = ReturnType<typeof issueFacts>;

/** An issue at one instant. */
export function issueFacts(issue: Issue) {
  const maintainersWord = issue.said.findLast(({ by }) => by === MAINTAINER)?.means;
  return {
    issue,
    words: issue.words,
    isTakenOver: maintainersWord === "stop" || maintainersWord === "joins",
    creatorsWord: issue.said.findLast(({ by }) => by === issue.author),
    isReopened: issue.reopenedBy.some((account) => account !== REEVE),
  };
}

export function againstClosing(
  facts: IssueFacts,
  as: "completed" | "not-planned",
  evidence: Evidence,
): string[] {
  const isRejected = evidence.on(facts.issue, { words: facts.words }).flat().includes("close");
  return those({
    "a maintainer's word": facts.isTakenOver,
    "a reopening": facts.isReopened,
    "no verdict to close this text": as === "not-planned" && !isRejected,
    "a creator who has not called it settled": as === "completed" && facts.creatorsWord?.means !== "thanks",
  });
}
