import { ENDINGS } from "../../issues/next.ts";
import type { IssueSummary } from "../../issues/summary.ts";
import { ratio, timesOf } from "./measures.ts";

export type ConversationFigures = ReturnType<typeof conversationFigures>;

export function conversationFigures(issues: IssueSummary[]) {
  const having = (...states: IssueSummary["conversation"][]) =>
    issues.filter(({ conversation }) => states.includes(conversation)).length;
  const ended = {
    settled: having("settled"),
    "timed-out": having("timed-out"),
    "single-reply": having("single-reply"),
    "handed-over": having("handed-over"),
    "stepped-back": having("stepped-back"),
  };
  return {
    conversations: { open: having("open"), ended },
    /** Of the conversations that have ended, the share that needed no maintainer. Null when none has. */
    completionRate: ratio(having("settled", "timed-out", "single-reply"), having(...ENDINGS)),
    /** Of the same, the share that the creator called settled. */
    settledRate: ratio(ended.settled, having(...ENDINGS)),
    replies: timesOf(issues.flatMap(({ replySeconds }) => replySeconds)),
  };
}
