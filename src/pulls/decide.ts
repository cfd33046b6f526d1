import { isDeepStrictEqual } from "node:util";
import { unmet } from "../domain/condition.ts";
import { isOwn, REVIEW_TOPIC, topicOf } from "../domain/own.ts";
import { MINUTE, SECOND } from "../engine/backoff.ts";
import { applyEffects } from "./apply/effects.ts";
import { approvalEffects } from "./approval.ts";
import { checkEffects, contestToNote } from "./check.ts";
import { resultsToNote } from "./check-results.ts";
import { answerEffects } from "./commands/answers.ts";
import { judgeCommand } from "./commands/judge.ts";
import { awaitsReceipt, receiptEffects } from "./commands/receipts.ts";
import { renderComment } from "./comment.ts";
import { whyUnanswered } from "./discussion/askers.ts";
import { askingDue, doubleReplyEffects, replyEffects } from "./discussion/effects.ts";
import { listensSince } from "./discussion/questions.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { historyAfter, isShown } from "./findings/history.ts";
import { withComment } from "./findings/posts.ts";
import { awaitsUpdate } from "./gate/updating.ts";
import { inlineEffects } from "./inline.ts";
import { type Judgement, judge } from "./judgement.ts";
import { labelEffects } from "./labelling.ts";
import { endingEffects, mergeResultEffects, queueEffects } from "./merging.ts";
import { withMilestones } from "./milestones.ts";
import { outcomeEffects } from "./outcome.ts";
import { overviewEffects } from "./overview.ts";
import { proofDue } from "./proof.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { refusalOf } from "./refusals.ts";
import { type Boarding, boardingOf } from "./train/condition.ts";
import type { InLine } from "./update-line.ts";
import { placeInLine } from "./updating.ts";

export type Plan = Judgement & {
  /** In the order in which they must happen. */
  effects: Effect[];
  /** When to look again even if the pull request shows no change. */
  lookAgainAt: Date;
  inLine: InLine;
  boarding: Boarding;
};

/** Pure: the same facts always give the same plan. */
export function decide(facts: PullFacts): Plan {
  const judgement = judge(facts);
  const overview = withMilestones(overviewEffects(facts, judgement), facts, judgement);
  // Once its outcome is counted, an ended pull request is not visited again.
  const effects =
    facts.pull.state === "open"
      ? [...outcomeEffects(facts), ...reopeningEffects(facts), ...effectsOf(facts, judgement), ...overview]
      : [...doubleEffects(facts), ...overview, ...outcomeEffects(facts)];
  const awaitsSandbox = facts.isSandboxFull && proofDue(facts, judgement.reviewState) !== undefined;
  return {
    ...judgement,
    effects: [...mergeResultEffects(facts), ...effects],
    lookAgainAt: awaitsSandbox ? new Date(facts.now.getTime() + MINUTE) : nextLook(facts, judgement),
    inLine: placeInLine(facts, judgement),
    boarding: { ...boardingOf(facts, judgement.gate), ...(awaitsSandbox && { state: "out" }) },
  };
}

/** A crash can leave an entry in the trust ledger that the record does not know of. */
function reopeningEffects({ snapshot, record }: PullFacts): Effect[] {
  return snapshot.reopenedBy.length > (record.reopenings ?? 0)
    ? [{ kind: "outcome", outcome: undefined, key: undefined, reason: "It was reopened." }]
    : [];
}

function effectsOf(facts: PullFacts, judgement: Judgement): Effect[] {
  const noting = newsToNote(facts) ?? contestToNote(facts, judgement) ?? resultsToNote(facts);
  return noting ? [noting] : [...applyEffects(facts), ...laterEffects(facts, judgement)];
}

function laterEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const { reviewState } = judgement;
  const reading = readingDue(facts, judgement);
  const asking = askingDue(facts, judgement.questions);
  // A maintainer's question holds the merge, so the comment waits for it. The author's waits for the comment.
  const listening = asking?.question.side === "maintainer" ? asking : reading;
  // Otherwise any new comment would take it out of the queue, for being unanswered or unread.
  if (listening && facts.snapshot.queue.entry && reviewState.decision === "approve") return [listening];
  // A voided approval is taken down before any slow work begins.
  const first = [
    ...queueEffects(facts, judgement),
    ...checkEffects(facts, judgement),
    ...approvalEffects(facts, reviewState),
    ...labelEffects(facts, reviewState),
    ...receiptEffects(facts),
  ];
  if (judgement.verdictHold?.needs === "quiet") return first;
  const work = workDue(facts, judgement);
  if (work) return reviewState.due ? [...first, work] : [work];
  // An answer that is paid for goes out before the next is asked for, which may build on it.
  first.push(...replyEffects(facts));
  if (listening) return [...first, listening];
  first.push(...commentEffects(facts, judgement), ...doubleEffects(facts), ...doubleReplyEffects(facts));
  // The verdict does not wait for tests. A line comment does, since it is posted only once.
  const proving = proofDue(facts, reviewState);
  if (proving)
    return [...first, ...answerEffects(facts, judgement), ...(facts.isSandboxFull ? [] : [proving])];
  return [
    ...first,
    ...inlineEffects(facts, reviewState, judgement.holds),
    ...answerEffects(facts, judgement),
    ...(asking ? [asking] : endingEffects(facts, judgement)),
  ];
}

function newsToNote(facts: PullFacts): Effect | undefined {
  const { record, now } = facts;
  const seen = subjectOf(facts.pull);
  const isSame = isSameSubject(record.seen, seen);
  if (isSame && record.listensSince && facts.commands.length === 0) return undefined;
  return {
    kind: "note-commands",
    commands: facts.commands.map((command) => ({
      ...judgeCommand(command, { ...facts, whyUnanswered: whyUnanswered(command.comment.author, facts) }),
      ...(awaitsReceipt(command, facts) && { awaitsReceipt: true }),
    })),
    fields: {
      seen,
      seenSince: isSame ? record.seenSince : now.toISOString(),
      listensSince: listensSince(facts),
    },
    reason: "A command covers what stood when it was written.",
  };
}

/** What must be in the record before anything is said. */
function workDue(facts: PullFacts, { reviewState, verdictHold }: Judgement): Effect | undefined {
  const { pull, record, unreadable } = facts;
  const { inspection, decision, reason, due, verdict } = reviewState;
  if (due === "inspect")
    return { kind: "inspect", reason: "The rules have not read the pull request as it stands." };
  if (due === "review" && inspection)
    return { kind: "review", inspection, reason: "No finished review covers the pull request as it stands." };
  const mayEndIt = decision === "approve" || decision === "close";
  if (mayEndIt && inspection && inspection.baseCommit !== pull.baseCommit && !unreadable) {
    return { kind: "inspect", reason: "The target branch moved, which can change what would be merged." };
  }
  // A broken policy decides nothing, so the last decision still says how an ending counts.
  if (verdictHold?.needs === "policy") return undefined;
  const decided = {
    subject: subjectOf(pull),
    decision,
    reason,
    findings: verdict?.findings ?? [],
    dropped: verdict?.review?.dropped ?? [],
  };
  const findings = historyAfter(facts, reviewState);
  return isDeepStrictEqual([decided, findings], [record.decided, record.findings])
    ? undefined
    : { kind: "note", fields: { decided, findings }, reason };
}

function readingDue({ now }: PullFacts, { reading }: Judgement): Effect | undefined {
  if (!reading?.readAt || reading.readAt > now) return undefined;
  return { kind: "read-comments", statements: reading.statements, reason: "Someone may have said no." };
}

function commentEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const first = facts.snapshot.comments.find((one) => isOwn(one, facts.identity, REVIEW_TOPIC));
  if (!isShown(facts, judgement.reviewState)) return [];
  const body = renderComment(facts, judgement);
  if (first?.body.replaceAll("\r\n", "\n").trim() !== body)
    return [{ kind: "comment", body, replaces: first?.id, reason: judgement.reviewState.reason }];
  // After an upgrade or a crash, the forge has a comment that the record lacks.
  const { posts } = facts.record;
  if (posts?.comment?.body === body && posts.comment.outcome === "done") return [];
  const fields = { posts: withComment(posts, { body, commit: facts.pull.head, outcome: "done" }) };
  return [{ kind: "note", fields, reason: "The dashboard reads only the store." }];
}

/** A forge has no idempotency key, so a write that timed out can land beside its retry. The later one goes. */
function doubleEffects({ snapshot, identity }: PullFacts): Effect[] {
  const topics = new Set<string>();
  return snapshot.comments.flatMap((comment): Effect[] => {
    const topic = isOwn(comment, identity) ? topicOf(comment.body) : undefined;
    if (!topic || (topic !== REVIEW_TOPIC && !/^(answer|train) /.test(topic))) return [];
    const isSecond = topics.has(topic);
    topics.add(topic);
    return isSecond ? [{ kind: "remove-comment", id: comment.id, reason: "One is enough." }] : [];
  });
}

/** Checks and mergeability change without the pull request showing any change. */
function nextLook(facts: PullFacts, { reviewState, verdictHold, gate, reading, questions }: Judgement): Date {
  // Only a person merges into a branch that the policy bars.
  const isMoving =
    reviewState.decision === "approve" &&
    (gate.state === "pass" ||
      unmet(gate).some(({ priority, task }) => priority !== "P3" || task !== "merge"));
  const isWithForge = facts.snapshot.queue.entry || facts.record.pendingMerge;
  const isBusy = isMoving || verdictHold?.needs === "diff" || verdictHold?.needs === "checks" || isWithForge;
  // It is woken when the update lock is free, or the train moves.
  const awaitsTrain = unmet(gate).some(({ needs }) => needs === "train");
  if (awaitsTrain || (facts.isUpdateLocked && awaitsUpdate(facts, gate)))
    return new Date(facts.now.getTime() + 10 * MINUTE);
  const quietFor = isWithForge ? 0 : facts.now.getTime() - Date.parse(facts.pull.updatedAt);
  const soon = Math.min(Math.max(quietFor / 10, 20 * SECOND), 10 * MINUTE);
  const routine = facts.now.getTime() + (isBusy ? soon : 30 * MINUTE);
  const lapses = unmet(gate).map(({ until }) => (until === undefined ? undefined : new Date(until)));
  const retries = [
    ...lapses,
    reviewState.retryAt,
    reading?.readAt,
    ...questions.map(({ askAt }) => askAt),
    refusalOf(facts, "merge")?.retryAt,
  ].filter((at) => at && at > facts.now);
  return new Date(Math.min(routine, ...retries.map(Number)));
}
