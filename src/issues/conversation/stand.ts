import { hasLabel } from "../../domain/labels.ts";
import type { Policy } from "../../policy/schema.ts";
import { isSpoken, lastOrder, THE_ISSUE, type Turn } from "./turn.ts";

export type Conversation = {
  isOpen: boolean;
  /** Undefined when the source does not say. */
  labels: string[] | undefined;
  /** Why nobody is there to talk to, if so. */
  unreachable: string | undefined;
  /** It had long been idle when Reeve first came. */
  isDormant: boolean;
  /** It is known to be going on, whatever the labels say between two writes. */
  isUnderway?: boolean;
  turns: Turn[];
};

export type Stand = ReturnType<typeof standOf>;

/** Where a conversation stands, by its labels and comments. */
export function standOf(
  { turns, labels, isUnderway = false }: Conversation,
  { issues }: Pick<Policy, "issues">,
) {
  const has = (name: string) => hasLabel(labels ?? [], name);
  const isProcessing = has(issues.labels.processing);
  const isAwaiting = has(issues.labels.awaitingResponse);
  const isCompleted = has(issues.labels.completed);
  const hasStateLabel = isProcessing || isAwaiting || isCompleted;

  const { order, since: recent } = lastOrder(turns);
  const replies = turns.filter(({ role }) => role === "reeve");
  const lastReply = replies.at(-1);
  const lastAnswer = replies.findLast(({ mark }) => mark?.kind !== "hands-over");
  const resume = order?.command === "resume" && lastReply && !recent.includes(lastReply) ? order : undefined;
  const isTakenBack = resume !== undefined && lastReply !== lastAnswer;

  const byLabels = isUnderway || (lastReply ? hasStateLabel || labels === undefined : isAwaiting);
  const byMark = lastReply?.mark && ["asks", "answers", "hands-over"].includes(lastReply.mark.kind);
  const handsOver = (turn: Turn) =>
    turn.mark?.kind === "hands-over" ||
    (turn.mark?.kind === "security" && (isUnderway || turn !== replies[0]));
  const unanswered = turns.slice(answeredUpTo(turns, isTakenBack ? lastAnswer : lastReply) + 1);
  return {
    isProcessing,
    isCompleted,
    hasStateLabel,
    isHandedOver: recent.some(handsOver),
    isLabelledHandedOver:
      has(issues.labels.handOver) && lastReply !== undefined && !lastReply.mark && !order && !isUnderway,
    order,
    lastReply,
    /** The last reply that was more than a hand-over. */
    lastAnswer,
    /** The command that lifted a hand-over. What was handed over is unanswered again. */
    takenBackBy: isTakenBack ? resume : undefined,
    /** A maintainer's order wipes the slate: what came before it neither stops Reeve nor counts against it. */
    recent,
    unanswered,
    /** The creator's part of what is unanswered. */
    spoken: unanswered.filter(isSpoken),
    hasStarted: (byMark ?? byLabels) || resume !== undefined,
  };
}

/** A comment that arrived while a reply was being written stands before that reply, and is still unanswered. */
function answeredUpTo(turns: Turn[], reply: Turn | undefined): number {
  if (!reply || reply.mark?.to === THE_ISSUE) return -1;
  const named = turns.findIndex(({ comment }) => comment.id === reply.mark?.to);
  return named >= 0 ? named : turns.indexOf(reply);
}
