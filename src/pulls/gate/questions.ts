import { timeOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import { allOf, type Condition, wait } from "../../domain/condition.ts";
import type { GateFacts } from "./facts.ts";

/** A maintainer who asks may decide by the answer. An approval that came later shows that they have decided. */
export function questionsAnswered({ questions = [], approvedAt }: GateFacts): Condition {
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
  return allOf("questions", "No maintainer waits for an answer from Reeve.", waiting);
}
