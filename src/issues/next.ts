import { isSettled, wantsPerson } from "../comments/replies/read.ts";
import { hasLabel, splitLabelList } from "../domain/labels.ts";
import { HOUR } from "../engine/backoff.ts";
import type { Policy } from "../policy/schema.ts";
import { count } from "../text/words.ts";
import type { Conversation } from "./conversation.ts";
import { invitesAnswer, isFromCreator, THE_ISSUE } from "./messages.ts";
import { type Progress, progressOf } from "./progress.ts";

export const ENDINGS = ["settled", "timed-out", "single-reply", "handed-over", "stepped-back"] as const;
export type Ending = (typeof ENDINGS)[number];

/** `to` is the id of the comment to answer, or THE_ISSUE. */
export type Next = { reason: string } & (
  | { next: "triage" | "reply"; to: string }
  | { next: "hand-over"; to: string; cause: "asked" | "limit" | "appeal" }
  | { next: "wait"; until: Date }
  | { next: "complete"; ending: Ending }
  /** `labels` says what becomes of a state label that is still on. */
  | { next: "ignore"; labels: "leave" | "clear" | "complete"; ending?: Ending }
);

type Settings = Pick<Policy, "issues" | "commentHandling" | "fix">;

const leave = (reason: string): Next => ({ next: "ignore", reason, labels: "leave" });
const TRIAGED: Next = {
  next: "ignore",
  reason: "It is triaged, and left to the maintainers.",
  labels: "clear",
};

/** What happens next in the conversation. Pure, and from the labels and comments alone. */
export function nextStep(conversation: Conversation, settings: Settings, now: Date): Next {
  const { messages } = conversation;
  const progress = progressOf(conversation, settings);
  const stepAside = (reason: string): Next => {
    if (!progress.hasStarted || !progress.lastReply)
      return { next: "ignore", reason, labels: progress.isProcessing ? "clear" : "leave" };
    return { next: "ignore", reason, labels: "complete", ending: "stepped-back" };
  };

  const notOurs = whyNotOurs(conversation, settings, progress);
  if (notOurs) return leave(notOurs);
  if (!conversation.isOpen) return stepAside("The issue is closed.");
  if (conversation.unreachable) return stepAside(conversation.unreachable);
  if (progress.lastCommand?.command === "stop")
    return stepAside("A maintainer said `/reeve stop`. `/reeve resume` lifts that.");
  if (progress.isHandedOver) {
    const reason = "It was handed over to a maintainer. `/reeve resume` brings Reeve back.";
    return { next: "ignore", reason, labels: "complete", ending: "handed-over" };
  }
  if (progress.recent.some(({ role, command }) => command === "fix" || (role === "maintainer" && !command))) {
    return stepAside("A maintainer has joined in, so Reeve steps back. `/reeve resume` brings it back.");
  }

  if (!progress.lastCommand && hasLabel(conversation.labels ?? [], settings.fix.label))
    return stepAside("It is labelled for a fix, so Reeve steps back. `/reeve resume` brings it back.");
  const newest = messages.findLast(
    (message) => message.command === "triage" || isFromCreator(message) || message === progress.takenBackBy,
  );
  const triage: Next = {
    next: "triage",
    to: newest?.comment.id ?? THE_ISSUE,
    reason: "Reeve has not answered it yet.",
  };
  if (progress.unanswered.some(({ command }) => command === "triage"))
    return { ...triage, reason: "A maintainer asked for triage." };
  if (progress.takenBackBy && !progress.lastAnswer) return triage;
  if (progress.hasStarted && (progress.lastReply || newest)) return inConversation(progress, settings, now);
  if (progress.lastReply) return appeal(progress, settings) ?? TRIAGED;
  return progress.isCompleted && !progress.lastCommand ? leave("It is labelled as completed.") : triage;
}

/** Reeve does not judge an objection to its own rejection. */
function appeal({ lastReply, fromCreator }: Progress, { commentHandling }: Settings): Next | undefined {
  const isRejected = lastReply?.mark?.kind === "declines" || lastReply?.mark?.kind === "closes";
  const comment = fromCreator.at(-1)?.comment;
  if (!isRejected || !comment || isSettled(comment.body, commentHandling.completionKeywords))
    return undefined;
  return { next: "hand-over", to: comment.id, cause: "appeal", reason: "The creator answers a rejection." };
}

function whyNotOurs(
  { labels, isDormant }: Conversation,
  { issues }: Settings,
  progress: Progress,
): string | undefined {
  if (!issues.enabled) return "The policy switches issues off.";
  if (progress.isLabelledHandedOver) return "It was handed over to a maintainer.";
  if (progress.lastCommand || progress.hasStateLabel || progress.lastReply) return undefined;
  if (isDormant) return "It had been idle for over a day when Reeve first came. `/reeve triage` opts it in.";
  const { wanted, excepted } = splitLabelList(issues.onlyLabels);
  const has = (name: string) => hasLabel(labels ?? [], name);
  if (excepted.some(has)) return "It has a label that `issues.onlyLabels` makes an exception of.";
  const isWanted = wanted.length === 0 || wanted.some(has);
  return isWanted ? undefined : "It has none of the labels in `issues.onlyLabels`.";
}

function inConversation(progress: Progress, { commentHandling: handling }: Settings, now: Date): Next {
  const complete = (ending: Ending, reason: string): Next =>
    progress.isCompleted
      ? { next: "ignore", labels: "complete", ending, reason: `The conversation is completed. ${reason}` }
      : { next: "complete", ending, reason };
  if (!handling.enabled && progress.lastReply)
    return complete("single-reply", "The policy allows one reply.");

  const { lastReply, lastAnswer, takenBackBy } = progress;
  const recent = new Set(progress.recent);
  const said = progress.fromCreator
    .map((message) => ({ message, asks: wantsPerson(message.comment.body) }))
    // A maintainer who lifts a hand-over has seen the wish for a person.
    .filter(({ message, asks }) => !asks || !takenBackBy || recent.has(message));
  const newest = said.at(-1);
  if (!newest) {
    if (lastAnswer && !invitesAnswer(lastAnswer)) return TRIAGED;
    // Silence since an unknown time has not been shown to be long.
    const since =
      !lastReply || lastReply.comment.isUndated ? now.getTime() : Date.parse(lastReply.comment.createdAt);
    const until = new Date(since + handling.timeoutHours * HOUR);
    if (until <= now)
      return complete(
        "timed-out",
        `The creator has been silent for ${count(handling.timeoutHours, "hour")}.`,
      );
    if (progress.isCompleted) return leave("The conversation is completed.");
    return { next: "wait", until, reason: "It is the creator's turn." };
  }

  if (isSettled(newest.message.comment.body, handling.completionKeywords))
    return complete("settled", "The creator says that it is settled.");
  // The hand-over has used up the comment's id, and there is one reply to each.
  const to = (takenBackBy && !recent.has(newest.message) ? takenBackBy : newest.message).comment.id;
  if (said.some(({ asks }) => asks)) {
    return { next: "hand-over", to, cause: "asked", reason: "The creator asks for a person." };
  }
  const replies = progress.recent.filter(({ role }) => role === "reeve").length;
  if (replies >= handling.maxCommentCount) {
    return {
      next: "hand-over",
      to,
      cause: "limit",
      reason: `The creator wrote again after ${count(replies, "reply", "replies")}.`,
    };
  }
  return { next: "reply", to, reason: "The creator has written since the last reply." };
}
