import { timeOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import { allOf, BY_APPROVAL, block, type Condition, type Unmet, wait } from "../../domain/condition.ts";
import { topicOf } from "../../domain/own.ts";
import { addressesIn } from "../commands/addresses.ts";
import { accepted } from "../commands/command.ts";
import type { Exchange } from "../discussion/record.ts";
import type { GateFacts } from "./facts.ts";

/** A maintainer who asks may decide by the answer. An approval that came later shows that they have decided. */
export function questionsAnswered(facts: GateFacts): Condition {
  const { questions = [], approvedAt } = facts;
  const waiting = questions
    .filter(({ side, last }) => side === "maintainer" && timeOf(last.createdAt) >= timeOf(approvedAt ?? ""))
    .map(({ last: { author, url } }) =>
      wait(loginOf(author), `Reeve has yet to answer ${loginOf(author)}.`, {
        move: "reeve",
        cure: "It will as soon as the model and the budget allow.",
        kind: "pending",
        priority: "P3",
        isLiftedByApproval: true,
        url,
      }),
    );
  return allOf("questions", "No maintainer waits for an answer from Reeve.", [
    ...waiting,
    ...doubtsLeft(facts),
  ]);
}

const DOUBTS = {
  defect: {
    why: "In an answer, Reeve found a defect that its review had missed.",
    cure: "Once it is mended, or if it is none, a maintainer can approve the pull request.",
  },
  unanswered: {
    why: "Reeve could not answer a maintainer's question.",
    cure: "A maintainer can ask again in the same place, or approve the pull request.",
    priority: "P3",
  },
} as const;

/** No review knows of these, so no push lifts them. */
function doubtsLeft({ record, snapshot, writers, pull, approvedAt }: GateFacts): Unmet[] {
  const exchanges = record.discussion?.exchanges ?? [];
  const reviews = snapshot.reviews.filter(
    ({ state, author, body }) =>
      state === "approved" &&
      author &&
      writers.has(author.id) &&
      author.id !== pull.author?.id &&
      !topicOf(body),
  );
  const approvals = [
    ...accepted(record, "approve").map(({ at }) => at),
    ...reviews.map((one) => one.submittedAt),
  ];
  return exchanges.flatMap(({ holds, to, side, thread, at, writtenAt }, index) => {
    // Whoever approved before the answer did not know of the defect.
    const since = timeOf(holds === "defect" ? at : writtenAt);
    if (!holds || approvals.some((one) => timeOf(one) > since)) return [];
    // An override outranks what Reeve finds, unless a maintainer has doubts again.
    if (approvedAt && (side === "author" || timeOf(approvedAt) > timeOf(writtenAt))) return [];
    const isAskedAgain = (later: Exchange) =>
      later.side === side && later.thread === thread && !later.isSilent;
    if (holds === "unanswered" && exchanges.slice(index + 1).some(isAskedAgain)) return [];
    const { why, ...remedy } = DOUBTS[holds];
    return block("answer", why, { ...BY_APPROVAL, ...remedy, url: addressesIn(snapshot).get(to) });
  });
}
