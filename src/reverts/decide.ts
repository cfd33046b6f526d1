import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn, marker, topicOf } from "../domain/own.ts";
import type { Check, PullRequest } from "../domain/pull.ts";
import { HOUR, MINUTE } from "../engine/backoff.ts";
import { type Receipt, WAS_EDITED } from "../engine/receipts.ts";
import { may } from "../policy/abilities.ts";
import type { Policy } from "../policy/schema.ts";
import { revertReplyTopic } from "../pulls/commands/revert.ts";
import { timeOf } from "../pulls/gate/ci.ts";
import { WATCH_LASTS, type WatchedMerge } from "../pulls/watched-merges.ts";
import { type Breakage, breakagesIn, hasPassedAgain, isPlainlyGreen, isUnderWay } from "./blame.ts";
import type { Seen } from "./observe.ts";
import type { Landing, RevertRecord } from "./record.ts";
import * as say from "./wording.ts";

/** How long a failure waits for the runs around it, before what is known is said. */
const UNFINISHED_WAITS = HOUR;
/** A check may start late, and an App may take a request for a re-run and ignore it. */
const SILENCE_WAITS = 30 * MINUTE;
/** A request that got no answer may still take effect. */
const UNANSWERED_LASTS = 2 * MINUTE;

const NOTICE = "revert-notice";
const BY_CHECKS = "checks";

export type Facts = Seen & {
  record: RevertRecord;
  /** All that are within their time, this one too if it is. */
  merges: WatchedMerge[];
  policy: Policy;
  identity: Identity;
  slug: string;
  canRevert: boolean;
  startsCi: boolean;
  isDryRun: boolean;
  now: Date;
};

export type Effect = { reason: string } & (
  | { kind: "rerun"; id: string; breakages: Breakage[] }
  | { kind: "open-revert"; id: string; request: Landing & { pull: PullRequest; title: string; body: string } }
  | { kind: "say"; id: string; body: string; action: string }
  | { kind: "react"; receipts: Receipt[] }
  | { kind: "remove-comment"; id: string }
  | { kind: "end-watch"; hasReported: boolean }
);

export type Plan = { state: "watching" | "ended"; reason: string; effects: Effect[]; lookAgainAt: Date };

const REPORTED: Effect = { kind: "end-watch", hasReported: true, reason: "The failure has been reported." };

/** `waits` says what for. */
type Part = { effects: Effect[]; waits?: string };

/** Tells one failed attempt from the next. */
export const attemptOf = ({ updatedAt, url }: Check) => `${updatedAt} ${url}`;
export const rerunKey = ({ failedOn, key }: Breakage) => `${failedOn} ${key}`;

/** Pure: the same facts always give the same plan. */
export function decide(facts: Facts): Plan {
  const { snapshot, merges, now } = facts;
  const watch = merges.find(({ number, isOver }) => number === snapshot.pull.number && !isOver);
  // One at a time, so that a second command finds the revert that the first has opened.
  const order = facts.orders.find(({ id }) => !hasSaid(facts, revertReplyTopic(id)));
  const asked = order && unlessInFlight(facts, onOrder(facts, order));
  const watched = watch && unlessInFlight(facts, onWatch(facts, watch));
  const waits = asked?.waits ?? watched?.waits;
  const age = asked?.waits ? 0 : now.getTime() - (watch?.at ?? 0);
  return {
    state: waits ? "watching" : "ended",
    reason: waits ?? "Nothing more is watched or asked for.",
    effects: [...doubles(facts), ...(asked?.effects ?? []), ...(watched?.effects ?? [])],
    lookAgainAt: new Date(now.getTime() + Math.min(Math.max(age / 5, MINUTE), 15 * MINUTE)),
  };
}

/** A forge has no idempotency key, so what may be on its way is not sent again yet. Any revert is the same revert. */
function unlessInFlight({ record: { unanswered = [] }, now }: Facts, part: Part): Part {
  const inFlight = unanswered.filter(({ at }) => timeOf(at) + UNANSWERED_LASTS > now.getTime());
  const isRepeat = (effect: Effect) =>
    inFlight.some(({ kind, id }) => effect.kind === kind && (effect.kind !== "say" || effect.id === id));
  return part.effects.some(isRepeat)
    ? { effects: [], waits: "The forge has yet to show Reeve's last write." }
    : part;
}

const hasSaid = ({ snapshot, identity }: Facts, topic: string) =>
  snapshot.comments.some((comment) => isOwn(comment, identity, topic));

const saying = (topic: string, text: string, action: string, reason: string): Effect => ({
  kind: "say",
  id: topic,
  body: `${marker(topic)}\n${text}`,
  action,
  reason,
});

/** Two runs that share no lease can both say it. */
function doubles({ snapshot, identity }: Facts): Effect[] {
  const topics = new Set<string>();
  return snapshot.comments.flatMap((comment): Effect[] => {
    const topic = isOwn(comment, identity) ? topicOf(comment.body) : undefined;
    if (!topic?.startsWith("revert-")) return [];
    const isSecond = topics.has(topic);
    topics.add(topic);
    return isSecond ? [{ kind: "remove-comment", id: comment.id, reason: "One is enough." }] : [];
  });
}

function onOrder(facts: Facts, order: Comment): Part {
  const { record, revert, landing } = facts;
  const by = order.author?.login ?? "";
  const reason = `${by} gave the command.`;
  const refusal = whyRefused(facts, order);
  const receipt: Receipt = { id: order.id, url: order.url, reaction: refusal ? "refused" : "taken" };
  const react: Effect[] = record.reacted?.includes(order.id)
    ? []
    : [{ kind: "react", receipts: [receipt], reason }];
  const reply = (text: string) => ({
    effects: [...react, saying(revertReplyTopic(order.id), text, "answer /reeve revert", reason)],
  });
  if (refusal || !landing) return reply(say.notTaken(by, refusal ?? say.UNKNOWN_COMMITS));
  // Asking again after a revert was closed is a maintainer's second thought. One that is newer was their answer.
  const isSpent = revert?.state === "closed" && timeOf(revert.createdAt) <= timeOf(order.createdAt);
  const tried = record.tries.find(({ cause }) => cause === order.id)?.tried;
  if (revert && (!isSpent || tried?.result === "opened")) return reply(say.standing(revert, facts));
  if (tried && tried.result !== "opened") return reply(say.notOpened(tried, facts));
  const { effects, waits } = opening(facts, order.id, say.askedBy(by, order.url), reason);
  return { effects: [...react, ...effects], ...(waits && { waits }) };
}

function whyRefused({ snapshot, policy, canRevert, landing }: Facts, order: Comment): string | undefined {
  // Anyone with write access can edit anyone's comment.
  if (order.editedAt) return WAS_EDITED;
  if (snapshot.pull.state !== "merged") return "this pull request was never merged";
  if (!may(policy, "revert")) return "this project has turned `abilities.revert` off";
  if (!canRevert) return "Reeve cannot revert on this forge";
  return landing ? undefined : say.UNKNOWN_COMMITS;
}

function opening(facts: Facts, cause: string, why: string, reason: string): Part {
  const { snapshot, record, landing } = facts;
  const waits = "The revert is being opened.";
  const isSent = record.tries.some((one) => one.cause === cause);
  if (!landing || isSent) return { effects: [], waits };
  const request = { ...landing, pull: snapshot.pull, ...say.proposal(why, facts) };
  return { effects: [{ kind: "open-revert", id: cause, request, reason }], waits };
}

function onWatch(facts: Facts, watch: WatchedMerge): Part {
  const { line, merges, snapshot, now } = facts;
  const { base } = snapshot.pull;
  const end = (reason: string): Part => ({ effects: [{ kind: "end-watch", hasReported: false, reason }] });
  if (hasSaid(facts, NOTICE)) return { effects: [REPORTED] };
  if (line === undefined) return { effects: [], waits: `The checks on ${base} are yet to be read.` };
  if (!line) return end(`The merge is not among the newest commits of ${base}.`);

  // Of the merges that share a failure, the last one that still can speaks for all.
  const speakers = merges.filter((merge) => merge.base === base && (!merge.isOver || merge.hasReported));
  const speakerOf = ({ suspects }: Breakage) =>
    suspects.findLast((commit) => speakers.some((merge) => merge.commit === commit));
  const all = breakagesIn(line);
  const own = all.filter((breakage) => speakerOf(breakage) === watch.commit);
  const alone = own.filter(({ suspects }) => suspects.length === 1);
  if (own.length > 0) return onBreakage(facts, watch, alone.length > 0 ? alone : own);

  const isSettled = all.length === 0 && hasPassedAgain(line) && !isUnderWay(line);
  if (isPlainlyGreen(line) || (isSettled && now.getTime() > watch.at + SILENCE_WAITS))
    return end(`No check that passed on ${base} before the merge fails after it.`);
  return { effects: [], waits: `Reeve is watching the checks on ${base}.` };
}

function onBreakage(facts: Facts, watch: WatchedMerge, breakages: Breakage[]): Part {
  const { record, policy, revert, snapshot, isDryRun } = facts;
  const now = facts.now.getTime();
  const reason = `A check that passed on ${snapshot.pull.base} before the merge now fails.`;
  const isLate = now > watch.at + WATCH_LASTS - SILENCE_WAITS;
  const isWorthWaiting = ({ isUnfinished, check }: Breakage) =>
    isUnfinished && !isLate && now < (timeOf(check.updatedAt) || watch.at) + UNFINISHED_WAITS;
  const ready = breakages.filter((breakage) => !isWorthWaiting(breakage));

  const rerunOf = (breakage: Breakage) => record.reruns.find(({ key }) => key === rerunKey(breakage));
  const mayRerun = may(policy, "revert") && !isDryRun;
  const unasked = mayRerun ? ready.filter((breakage) => !rerunOf(breakage)) : [];
  const waits = `${reason} Reeve is waiting for the evidence to settle.`;
  if (unasked.length > 0) {
    const id = unasked.map(rerunKey).join();
    return { effects: [{ kind: "rerun", id, breakages: unasked, reason }], waits };
  }
  const confirmed = ready.flatMap((breakage): say.Confirmed[] => {
    const rerun = rerunOf(breakage);
    if (rerun && rerun.failure !== attemptOf(breakage.check)) return [{ ...breakage, hasFailedTwice: true }];
    const isAwaited = rerun && !rerun.isRefused && !isLate && now < timeOf(rerun.at) + SILENCE_WAITS;
    return isAwaited ? [] : [{ ...breakage, hasFailedTwice: false }];
  });
  if (confirmed.length === 0) return { effects: [], waits };

  const notice = (text: string): Part => ({
    effects: [saying(NOTICE, text, "report the failure on the target", reason), REPORTED],
  });
  if (confirmed.some(({ suspects }) => suspects.length > 1)) return notice(say.shared(confirmed, facts));
  const evidence = say.evidence(confirmed, facts);
  const tried = record.tries.find(({ cause }) => cause === BY_CHECKS)?.tried;
  if (revert) return notice(`${evidence}\n\n${say.standing(revert, facts)}`);
  if (tried && tried.result !== "opened") return notice(`${evidence}\n\n${say.notOpened(tried, facts)}`);
  if (!(policy.abilities.revert ?? policy.mode === "autonomous"))
    return notice(`${evidence}\n\n${say.recommendation(may(policy, "revert"), facts)}`);
  return opening(facts, BY_CHECKS, evidence, reason);
}
