import { hasLabel } from "../domain/labels.ts";
import type { Policy } from "../policy/schema.ts";
import { count } from "../text/words.ts";
import { readReply } from "./reading/read.ts";
import { THE_ISSUE, type Turn } from "./turn.ts";

export type Conversation = {
  isOpen: boolean;
  /** Undefined when the source does not say. */
  labels: string[] | undefined;
  /** Why nobody is there to talk to, if so. */
  unreachable: string | undefined;
  /** It had long been idle when Reeve first came. */
  isDormant: boolean;
  turns: Turn[];
};

export const ENDINGS = ["settled", "timed-out", "single-reply", "handed-over", "stepped-back"] as const;
export type Ending = (typeof ENDINGS)[number];

/** `to` is the id of the comment to answer, or THE_ISSUE. */
export type Next = { reason: string } & (
  | { next: "triage" | "reply"; to: string }
  | { next: "hand-over"; to: string; cause: "asked" | "limit" }
  | { next: "wait"; until: Date }
  | { next: "complete"; ending: Ending }
  /** `labels` says what becomes of a state label that is still on. */
  | { next: "ignore"; labels: "leave" | "clear" | "complete"; ending?: Ending }
);

type Settings = Pick<Policy, "issues" | "commentHandling">;

const HOUR = 3_600_000;
const leave = (reason: string): Next => ({ next: "ignore", reason, labels: "leave" });

/** Whose turn it is. Pure, and from the labels and comments alone. */
export function nextStep(conversation: Conversation, settings: Settings, now: Date): Next {
  const { turns } = conversation;
  const stand = standOf(conversation, settings);
  const stepAside = (reason: string): Next => {
    if (!stand.hasStarted || !stand.lastReply)
      return { next: "ignore", reason, labels: stand.isProcessing ? "clear" : "leave" };
    return { next: "ignore", reason, labels: "complete", ending: "stepped-back" };
  };

  const notOurs = whyNotOurs(conversation, settings, stand);
  if (notOurs) return leave(notOurs);
  if (!conversation.isOpen) return stepAside("The issue is closed.");
  if (conversation.unreachable) return stepAside(conversation.unreachable);
  if (stand.order?.command === "stop")
    return stepAside("A maintainer said `/reeve stop`. `/reeve resume` lifts that.");
  if (stand.recent.some(({ mark }) => mark?.kind === "hands-over")) {
    const reason = "It was handed over to a maintainer. `/reeve resume` brings Reeve back.";
    return { next: "ignore", reason, labels: "complete", ending: "handed-over" };
  }
  if (stand.recent.some(({ role, command }) => role === "maintainer" && !command)) {
    return stepAside("A maintainer has joined in, so Reeve steps back. `/reeve resume` brings it back.");
  }

  const newest = turns.findLast(
    ({ role, command }) => command === "triage" || (role === "creator" && !command),
  );
  const triage: Next = {
    next: "triage",
    to: newest?.comment.id ?? THE_ISSUE,
    reason: "Reeve has not answered it yet.",
  };
  if (stand.unanswered.some(({ command }) => command === "triage"))
    return { ...triage, reason: "A maintainer asked for triage." };
  if (stand.hasStarted && (stand.lastReply || newest)) return inConversation(stand, settings, now);
  if (stand.lastReply)
    return { next: "ignore", reason: "It is triaged, and left to the maintainers.", labels: "clear" };
  return stand.isCompleted && !stand.order ? leave("It is labelled as completed.") : triage;
}

type Stand = ReturnType<typeof standOf>;

function standOf({ turns, labels }: Conversation, { issues }: Settings) {
  const has = (name: string) => hasLabel(labels ?? [], name);
  const [isProcessing, isAwaiting, isCompleted] = [
    issues.labels.processing,
    issues.labels.awaitingResponse,
    issues.labels.completed,
  ].map(has);
  const orderAt = turns.findLastIndex(
    ({ command }) => command === "stop" || command === "resume" || command === "triage",
  );
  const order = turns[orderAt];
  const lastReply = turns.findLast(({ role }) => role === "reeve");
  const hasStateLabel = Boolean(isProcessing || isAwaiting || isCompleted);

  const isResumed = order?.command === "resume" && lastReply !== undefined;
  const byLabels = lastReply ? hasStateLabel || labels === undefined : isAwaiting;
  const byMark = lastReply?.mark && ["asks", "answers", "hands-over"].includes(lastReply.mark.kind);
  return {
    isProcessing,
    isCompleted,
    hasStateLabel,
    isHandedOver: has(issues.labels.handOver) && lastReply !== undefined && !lastReply.mark && !order,
    order,
    lastReply,
    /** A maintainer's order wipes the slate: what came before it neither stops Reeve nor counts against it. */
    recent: turns.slice(orderAt + 1),
    unanswered: turns.slice(answeredUpTo(turns, lastReply) + 1),
    hasStarted: Boolean(byMark ?? byLabels) || (isResumed && turns.indexOf(lastReply) < orderAt),
  };
}

/** A comment that arrived while a reply was being written stands before that reply, and is still unanswered. */
function answeredUpTo(turns: Turn[], lastReply: Turn | undefined): number {
  if (!lastReply || lastReply.mark?.to === THE_ISSUE) return -1;
  const named = turns.findIndex(({ comment }) => comment.id === lastReply.mark?.to);
  return named >= 0 ? named : turns.indexOf(lastReply);
}

function whyNotOurs(
  { labels, isDormant }: Conversation,
  { issues }: Settings,
  stand: Stand,
): string | undefined {
  if (!issues.enabled) return "The policy switches issues off.";
  if (stand.isHandedOver) return "It was handed over to a maintainer.";
  if (stand.order || stand.hasStateLabel || stand.lastReply) return undefined;
  if (isDormant) return "It had been idle for over a day when Reeve first came. `/reeve triage` opts it in.";
  const isWanted =
    issues.onlyLabels.length === 0 || issues.onlyLabels.some((name) => hasLabel(labels ?? [], name));
  return isWanted ? undefined : "It has none of the labels in `issues.onlyLabels`.";
}

function inConversation(stand: Stand, { commentHandling: handling }: Settings, now: Date): Next {
  const complete = (ending: Ending, reason: string): Next =>
    stand.isCompleted
      ? { next: "ignore", labels: "complete", ending, reason: `The conversation is completed. ${reason}` }
      : { next: "complete", ending, reason };
  if (!handling.enabled && stand.lastReply) return complete("single-reply", "The policy allows one reply.");

  const said = stand.unanswered
    .filter(({ role, command }) => role === "creator" && !command)
    .map(({ comment }) => ({ id: comment.id, ...readReply(comment.body, handling.completionKeywords) }));
  const newest = said.at(-1);
  if (!newest) {
    const until = new Date(
      Date.parse(stand.lastReply?.comment.createdAt ?? "") + handling.timeoutHours * HOUR,
    );
    if (until <= now)
      return complete(
        "timed-out",
        `The creator has been silent for ${count(handling.timeoutHours, "hour")}.`,
      );
    if (stand.isCompleted) return leave("The conversation is completed.");
    return { next: "wait", until, reason: "It is the creator's turn." };
  }

  if (newest.says === "settled") return complete("settled", "The creator says that it is settled.");
  const to = newest.id;
  if (said.some(({ says }) => says === "wants-person")) {
    return { next: "hand-over", to, cause: "asked", reason: "The creator asks for a person." };
  }
  const replies = stand.recent.filter(({ role }) => role === "reeve").length;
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
