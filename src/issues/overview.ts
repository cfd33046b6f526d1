import { isDeepStrictEqual } from "node:util";
import { brief, type Need } from "../domain/overview.ts";
import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import { isIn } from "./labels.ts";
import { callsMaintainer, warnsOfVulnerability } from "./messages.ts";
import type { Next } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import type { IssueOverview } from "./record.ts";

const WHOSE_MOVE: Record<Next["next"], IssueOverview["turn"]> = {
  triage: "reeve",
  reply: "reeve",
  "hand-over": "nobody",
  wait: "creator",
  complete: "nobody",
  ignore: "nobody",
};
const ANSWER = "Answer on the issue, or comment `/reeve resume` to give it back.";
const SECURITY: Need = {
  kind: "security",
  why: "It may describe a vulnerability, in public.",
  lift: "Take the report to a private channel, and say so on the issue. If it is not one, comment `/reeve resume`.",
};

/** `hold` is why a reply that is owed is not being written. */
export function overviewEffects(facts: IssueFacts, next: Next, hold: string | undefined): Effect[] {
  const { record } = facts;
  const { title, url, author, createdAt, state } = facts.snapshot.issue;
  const need = state === "open" ? issueNeed(facts, next, hold) : undefined;
  // An issue that Reeve has nothing to do with gets no record.
  if (!record.overview && !record.hasActed && !record.conversation && !hold && !need) return [];
  const overview: IssueOverview = {
    title: brief(title),
    url,
    author: author?.login ?? null,
    createdAt,
    state,
    turn: WHOSE_MOVE[next.next],
    reason: next.reason,
    hold: hold === undefined ? null : brief(hold),
    need: need ? { ...need, why: brief(need.why) } : null,
  };
  if (isDeepStrictEqual(overview, record.overview)) return [];
  return [{ kind: "note", fields: { overview }, reason: "The dashboard reads only the store." }];
}

function issueNeed(facts: IssueFacts, next: Next, hold: string | undefined): Need | undefined {
  if (next.next === "hand-over") return { kind: "hand-over", why: next.reason, lift: ANSWER };
  if (hold && !facts.model)
    return { kind: "fault", why: hold, lift: "Answer on the issue, or set up a model." };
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
  return { kind: "hand-over", why: cause?.reason ?? "It is labelled for a maintainer.", lift: ANSWER };
}
