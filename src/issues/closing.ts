import { basisOf } from "./basis.ts";
import type { Effect } from "./effects.ts";
import { isFromCreator } from "./messages.ts";
import type { Next } from "./next.ts";
import type { IssueFacts } from "./observe.ts";

/** Triage never closes a maintainer's issue, and nothing undoes a reopening. */
export function mayClose({ snapshot, isByMaintainer }: IssueFacts): boolean {
  return snapshot.reopenedBy.length === 0 && !isByMaintainer;
}

export function closingEffects(facts: IssueFacts, next: Next): Effect[] {
  const close =
    facts.snapshot.issue.state === "open" ? (afterTriage(facts) ?? onCompletion(facts, next)) : undefined;
  if (!close) return [];
  return facts.record.closedFor === close.cause
    ? [close]
    : [{ kind: "note", fields: { closedFor: close.cause }, reason: close.reason }];
}

type Close = Effect & { kind: "close" };

/** The stored judgement must agree with the comment, which anyone with write access can edit. */
function afterTriage(facts: IssueFacts): Close | undefined {
  const { draft } = facts.record;
  const messages = facts.conversation.messages.filter(({ role }) => role !== "bot" && role !== "bystander");
  const last = messages.at(-1);
  const isAnnounced = last?.mark?.kind === "closes" && draft?.kind === "rejects" && draft.to === last.mark.to;
  if (!isAnnounced || draft.basis !== basisOf(facts, "triage", draft.to) || !mayClose(facts))
    return undefined;
  // A maintainer may have spoken while the announcement was on its way, and so stands before it.
  const unjudged = messages.slice(messages.findIndex(({ comment }) => comment.id === draft.to) + 1);
  const word = unjudged.findLast(({ role }) => role === "maintainer");
  if (word && word.command !== "resume") return undefined;
  return {
    kind: "close",
    as: "not-planned",
    cause: `triage ${last.comment.id}`,
    reason: `Triage judged it ${draft.closeReason}.`,
  };
}

function onCompletion(facts: IssueFacts, next: Next): Close | undefined {
  const { messages } = facts.conversation;
  if (!("ending" in next) || next.ending !== "settled") return undefined;
  const cause = `completion ${messages.findLast(isFromCreator)?.comment.id ?? "none"}`;
  // Switching the policy on must not close what was completed long ago.
  const isNew = next.next === "complete" || facts.record.closedFor === cause;
  if (!facts.policy.issues.closeOnCompletion || !isNew || facts.isReopenedByOthers) return undefined;
  return { kind: "close", as: "completed", cause, reason: "The creator says that it is settled." };
}

/** Whether Reeve closed it on completion, and so takes that back when the creator has more to say. */
export function isClosedOnCompletion({ record, isClosedBySelf }: IssueFacts): boolean {
  return isClosedBySelf && record.closedFor?.startsWith("completion") === true;
}
