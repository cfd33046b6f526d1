import { hasLabel } from "../domain/labels.ts";
import type { Policy } from "../policy/schema.ts";
import type { Conversation } from "./conversation.ts";
import {
  callsMaintainer,
  isFromCreator,
  isInConversation,
  lastCommandIn,
  type Message,
  THE_ISSUE,
} from "./messages.ts";

export type Progress = ReturnType<typeof progressOf>;

/** How far a conversation has come, by its labels and comments. */
export function progressOf(
  { messages, labels, isUnderway = false }: Conversation,
  { issues }: Pick<Policy, "issues">,
) {
  const has = (name: string) => hasLabel(labels ?? [], name);
  const isProcessing = has(issues.labels.processing);
  const isAwaiting = has(issues.labels.awaitingResponse);
  const isCompleted = has(issues.labels.completed);
  const hasStateLabel = isProcessing || isAwaiting || isCompleted;

  const { lastCommand, since: recent } = lastCommandIn(messages);
  const replies = messages.filter(isInConversation);
  const lastReply = replies.at(-1);
  const lastAnswer = replies.findLast((reply) => !callsMaintainer(reply));
  const resume =
    lastCommand?.command === "resume" && lastReply && !recent.includes(lastReply) ? lastCommand : undefined;
  const isTakenBack = resume !== undefined && lastReply !== lastAnswer;

  const byLabels = isUnderway || (lastReply ? hasStateLabel || labels === undefined : isAwaiting);
  const byMark = lastReply?.mark && ["asks", "answers", "hands-over"].includes(lastReply.mark.kind);
  const handsOver = (message: Message) =>
    message.mark?.kind === "hands-over" ||
    (message.mark?.kind === "security" && (isUnderway || message !== replies[0]));
  const unanswered = messages.slice(answeredUpTo(messages, isTakenBack ? lastAnswer : lastReply) + 1);
  return {
    isProcessing,
    isCompleted,
    hasStateLabel,
    isHandedOver: recent.some(handsOver),
    isLabelledHandedOver:
      has(issues.labels.handOver) &&
      lastReply !== undefined &&
      !lastReply.mark &&
      !lastCommand &&
      !isUnderway,
    lastCommand,
    lastReply,
    /** The last reply that was more than a hand-over, or a pointer to the security policy. */
    lastAnswer,
    /** The command that lifted a hand-over. What was handed over is unanswered again. */
    takenBackBy: isTakenBack ? resume : undefined,
    /** The messages since the last command. What came before it neither stops Reeve nor counts towards its limit. */
    recent,
    unanswered,
    /** The creator's part of what is unanswered. */
    fromCreator: unanswered.filter(isFromCreator),
    hasStarted: (byMark ?? byLabels) || resume !== undefined,
  };
}

/** A comment that arrived while a reply was being written stands before that reply, and is still unanswered. */
function answeredUpTo(messages: Message[], reply: Message | undefined): number {
  if (!reply || reply.mark?.to === THE_ISSUE) return -1;
  const named = messages.findIndex(({ comment }) => comment.id === reply.mark?.to);
  return named >= 0 ? named : messages.indexOf(reply);
}
