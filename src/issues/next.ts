import { hasLabel, splitLabelList } from "../domain/labels.ts";
import { HOUR } from "../engine/backoff.ts";
import type { Policy } from "../policy/schema.ts";
import { count } from "../text/words.ts";
import type { Conversation } from "./conversation.ts";
import { invitesAnswer, isAside, isFromCreator, isPrecaution, type Message, THE_ISSUE } from "./messages.ts";
import { type Progress, progressOf } from "./progress.ts";
import { Reader } from "./readings.ts";
import { creatorsTurn, secondPerson } from "./turn.ts";

export const ENDINGS = ["settled", "timed-out", "single-reply", "handed-over", "stepped-back"] as const;
export type Ending = (typeof ENDINGS)[number];

/** `to` is the id of the comment to answer, or THE_ISSUE. An aside answers someone other than the creator. */
export type Owed = { next: "triage" | "reply"; to: string; isAside?: boolean; isVulnerability?: boolean };

/** `guessed` is a comment that it depends on, and that no model has read. */
export type Next = {
  reason: string;
  /** For the log, where `reason` would be untrue once it is done. */
  occasion?: string | undefined;
  guessed?: Message;
} & (
  | Owed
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

/** What happens next in the conversation. Pure, and from the labels, the comments and their readings alone. */
export function nextStep(conversation: Conversation, settings: Settings, now: Date): Next {
  const reader = new Reader(conversation, settings.commentHandling.completionKeywords);
  const next = stepBy(reader, conversation, settings, now);
  return reader.guessed ? { ...next, guessed: reader.guessed } : next;
}

function stepBy(reader: Reader, conversation: Conversation, settings: Settings, now: Date): Next {
  const { messages } = conversation;
  const progress = progressOf(conversation, settings);
  const stepAside = (reason: string, ending: Ending = "stepped-back"): Next => {
    if (!progress.hasStarted || !progress.lastReply)
      return { next: "ignore", reason, labels: progress.isProcessing ? "clear" : "leave" };
    return { next: "ignore", reason, labels: "complete", ending };
  };

  const notOurs = whyNotOurs(conversation, settings, progress);
  if (notOurs) return leave(notOurs);
  const takenOver = whyTakenOver(conversation, settings, progress);
  if (!conversation.isOpen)
    return conversation.isClosedByCreator && !takenOver && !progress.isHandedOver
      ? stepAside("Its creator has closed it.", "settled")
      : stepAside("The issue is closed.");
  if (conversation.unreachable) return stepAside(conversation.unreachable);
  if (progress.isHandedOver && progress.lastCommand?.command !== "stop") {
    const reason = "It was handed over to a maintainer. `/reeve resume` brings Reeve back.";
    return { next: "ignore", reason, labels: "complete", ending: "handed-over" };
  }
  if (takenOver) return stepAside(takenOver);

  const newest = messages.findLast(
    (message) => message.command === "triage" || isFromCreator(message) || message === progress.takenBackBy,
  );
  const triage: Next = {
    next: "triage",
    to: newest?.comment.id ?? THE_ISSUE,
    reason: "Reeve has not answered it yet.",
    occasion: "It was owed a first reply.",
  };
  if (progress.unanswered.some(({ command }) => command === "triage"))
    return { ...triage, reason: "A maintainer asked for triage.", occasion: undefined };
  if (progress.takenBackBy && !progress.lastAnswer) return triage;
  const thread = { conversation, progress, reader, handling: settings.commentHandling };
  if (progress.hasStarted && (progress.lastReply || newest)) return inConversation(thread, now);
  if (progress.lastReply) return afterTriage(thread) ?? TRIAGED;
  return progress.isCompleted && !progress.lastCommand ? leave("It is labelled as completed.") : triage;
}

type Thread = {
  conversation: Conversation;
  progress: Progress;
  reader: Reader;
  handling: Settings["commentHandling"];
};

const pointer = (to: string): Next => ({
  next: "reply",
  to,
  isVulnerability: true,
  reason: "The creator may be describing a vulnerability.",
});
const toPerson = (to: string): Next => ({
  next: "hand-over",
  to,
  cause: "asked",
  reason: "The creator asks for a person.",
});

/** Triage started no conversation, so only what calls for a maintainer is answered. */
function afterTriage({ conversation, progress, reader, handling }: Thread): Next | undefined {
  const kind = progress.lastReply?.mark?.kind;
  const isRejected = kind === "declines" || kind === "closes";
  const to = progress.fromCreator.at(-1)?.comment.id;
  if (!to || (!isRejected && !handling.enabled)) return undefined;
  const turn = creatorsTurn(progress, reader, true);
  if (turn.isVulnerability && !conversation.isByMaintainer && kind !== "security") return pointer(to);
  if (turn.wantsPerson) return toPerson(to);
  // Reeve does not judge an objection to its own rejection.
  return isRejected && turn.needsAnswer
    ? { next: "hand-over", to, cause: "appeal", reason: "The creator answers a rejection." }
    : undefined;
}

function whyTakenOver(
  { labels = [] }: Conversation,
  { fix }: Settings,
  { lastCommand, recent }: Progress,
): string | undefined {
  if (lastCommand?.command === "stop") return "A maintainer said `/reeve stop`. `/reeve resume` lifts that.";
  if (recent.some(({ role, command }) => command === "fix" || (role === "maintainer" && !command)))
    return "A maintainer has joined in, so Reeve steps back. `/reeve resume` brings it back.";
  return !lastCommand && hasLabel(labels, fix.label)
    ? "It is labelled for a fix, so Reeve steps back. `/reeve resume` brings it back."
    : undefined;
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

function inConversation(thread: Thread, now: Date): Next {
  const { conversation, progress, reader, handling } = thread;
  const complete = (ending: Ending, reason: string): Next =>
    progress.isCompleted
      ? { next: "ignore", labels: "complete", ending, reason: `The conversation is completed. ${reason}` }
      : { next: "complete", ending, reason };
  if (!handling.enabled && progress.lastReply)
    return complete("single-reply", "The policy allows one reply.");

  const { lastReply, lastAnswer, takenBackBy, recent } = progress;
  const newest = progress.fromCreator.at(-1);
  if (newest) {
    const turn = creatorsTurn(progress, reader, progress.isCompleted);
    // The hand-over has used up the comment's id, and there is one reply to each.
    const to = (takenBackBy && !recent.includes(newest) ? takenBackBy : newest).comment.id;
    if (turn.isVulnerability && !conversation.isByMaintainer) return pointer(to);
    if (turn.isSettled) return complete("settled", "The creator says that it is settled.");
    if (turn.wantsPerson) return toPerson(to);
    const replies = recent.filter(isCounted).length;
    if (turn.needsAnswer && replies >= handling.maxCommentCount) {
      const reason = `The creator wrote again after ${count(replies, "reply", "replies")}.`;
      return { next: "hand-over", to, cause: "limit", reason };
    }
    // Whoever set the label, the creator has had no reply at all.
    if (turn.needsAnswer || !lastReply)
      return { next: "reply", to, reason: "The creator has written since the last reply." };
  }

  if (lastAnswer && !invitesAnswer(lastAnswer)) return TRIAGED;
  // Silence since an unknown time has not been shown to be long.
  const times = [lastReply, newest ?? lastReply].map((message) =>
    !message || message.comment.isUndated ? now.getTime() : Date.parse(message.comment.createdAt),
  );
  const until = new Date(Math.max(...times) + handling.timeoutHours * HOUR);
  if (until <= now)
    return complete("timed-out", `The creator has been silent for ${count(handling.timeoutHours, "hour")}.`);
  if (progress.isCompleted) return leave("The conversation is completed.");
  return aside(thread) ?? { next: "wait", until, reason: "It is the creator's turn." };
}

const isCounted = (message: Message) => message.role === "reeve" && !isPrecaution(message);

/** All replies share one cap. Others get at most half of it and never the last, so they cannot crowd the creator out. */
function aside({ conversation, progress, reader, handling }: Thread): Next | undefined {
  const replies = progress.recent.filter(isCounted);
  const most = handling.maxCommentCount;
  if (replies.length + 1 >= most || replies.filter(isAside).length + 1 > most / 2) return undefined;
  const owed = secondPerson(conversation.messages, reader);
  return owed && { next: "reply", ...owed, isAside: true, reason: "Someone else is owed an answer." };
}
