import { isDeepStrictEqual } from "node:util";
import { brief, type Need } from "../domain/overview.ts";
import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import { isIn } from "./labels.ts";
import { callsMaintainer, warnsOfVulnerability } from "./messages.ts";
import type { Next, Owed } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import type { IssueOverview } from "./record.ts";
import { isSuspect } from "./vulnerability.ts";

const WHOSE_MOVE: Record<Next["next"], IssueOverview["turn"]> = {
  triage: "reeve",
  reply: "reeve",
  "hand-over": "nobody",
  wait: "creator",
  complete: "nobody",
  ignore: "nobody",
};
const RESUME = "/reeve resume";
const ANSWER = "Answer on the issue, or comment `/reeve resume` to give it back.";
const SECURITY: Need = {
  kind: "security",
  why: "It may describe a vulnerability, in public.",
  lift: "Take the report to a private channel, and say so on the issue. If it is not one, comment `/reeve resume`.",
  command: RESUME,
};

/** `hold` is why a reply that is owed is not being written. */
export function overviewEffects(facts: IssueFacts, next: Next, hold: string | undefined): Effect[] {
  const { record } = facts;
  const { title, url, author, createdAt, state } = facts.snapshot.issue;
  const need = state === "open" ? issueNeed(facts, next, hold) : undefined;
  // An issue that Reeve has nothing to do with gets no record.
  if (!record.overview && !record.hasActed && !record.conversation && !hold && !need) return [];
  const isWithheld = !hold && !may(facts.policy, "reply") && isDrafted(facts, next);
  const overview: IssueOverview = {
    title: brief(title),
    url,
    author: author?.login ?? null,
    createdAt,
    state,
    turn: isWithheld ? "nobody" : WHOSE_MOVE[next.next],
    reason: isWithheld ? "Reeve has written its reply, and the policy does not let it be sent." : next.reason,
    hold: hold === undefined ? null : brief(hold),
    need: need ? { ...need, why: brief(need.why) } : null,
  };
  if (isDeepStrictEqual(overview, record.overview)) return [];
  const hasJustClosed = state === "closed" && record.overview?.state !== "closed";
  const fields = { overview, ...(hasJustClosed && { closedAt: facts.now.toISOString() }) };
  return [{ kind: "note", fields, reason: "The dashboard reads only the store." }];
}

const isOwed = (next: Next): next is Next & Owed => next.next === "triage" || next.next === "reply";
const isDrafted = ({ record }: IssueFacts, next: Next) => isOwed(next) && record.draft?.to === next.to;

const handedOver = (why: string): Need => ({ kind: "hand-over", why, lift: ANSWER, command: RESUME });

/** A reply is owed and cannot be written, so nobody has judged what the issue says. */
function unanswered(facts: IssueFacts, owed: Owed, why: string): Need {
  if (owed.isVulnerability || isSuspect(facts, owed))
    return { ...SECURITY, why: `Its words suggest a vulnerability, and no model has read it. ${why}` };
  if (!facts.model) return { kind: "fault", why, lift: "Answer on the issue, or set up a model." };
  const lift =
    "Answer on the issue, or mend the cause. Reeve then tries again by itself, or at once on `/reeve triage`.";
  return { kind: "fault", why, lift, command: "/reeve triage" };
}

function issueNeed(facts: IssueFacts, next: Next, hold: string | undefined): Need | undefined {
  if (next.next === "hand-over") return handedOver(next.reason);
  if (isOwed(next)) {
    const { setback } = facts.record;
    // Where Reeve may not speak, it cannot hand over what it has given up on.
    const isGivenUp = !may(facts.policy, "reply") && setback?.to === next.to && !isDrafted(facts, next);
    const why = hold ?? (isGivenUp ? setback.failure.message : undefined);
    if (why) return unanswered(facts, next, why);
  }
  // A maintainer's word after Reeve's last one shows that a person has it in hand.
  const last = facts.conversation.messages.findLast(
    ({ role, mark }) => (role === "reeve" && mark?.kind !== "aside") || role === "maintainer",
  );
  if (last?.role === "maintainer") return undefined;
  // Where Reeve may not speak, what it would have said must still reach a person.
  if (!may(facts.policy, "reply") && facts.record.draft?.kind === "security") return SECURITY;
  const mark = last?.mark;
  if (mark?.kind === "declines")
    return {
      kind: "close",
      why: "Reeve has declined it, and may not close it.",
      lift: "Close it, or answer on the issue.",
    };
  const isCalled = last !== undefined && callsMaintainer(last);
  if (!isIn(facts, "handOver") && (may(facts.policy, "label") || !isCalled)) return undefined;
  if (last && warnsOfVulnerability(last)) return SECURITY;
  const { lastReply } = facts.record;
  const cause = isCalled && lastReply?.to === mark?.to ? lastReply : undefined;
  return handedOver(cause?.reason ?? "It is labelled for a maintainer.");
}
