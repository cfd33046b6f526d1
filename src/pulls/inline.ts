import type { LineComment } from "../adapters/forge/port.ts";
import { markersIn } from "../comments/markers.ts";
import { isSameAccount } from "../domain/account.ts";
import type { Unmet } from "../domain/condition.ts";
import { blocks, type Finding } from "../domain/finding.ts";
import { type Identity, isOwn, marker, topicOf } from "../domain/own.ts";
import type { PullSnapshot, Thread } from "../domain/pull.ts";
import { commandIn } from "../engine/commands.ts";
import { testFor } from "../proof/wording.ts";
import { lineComment } from "../review/markdown.ts";
import { count, shortCommit } from "../text/words.ts";
import { suggestionInThread } from "./apply/wording.ts";
import { dismissalsIn, withdrawnIds } from "./commands/dismiss.ts";
import { COMMANDS } from "./commands/list.ts";
import { asidesIn } from "./discussion/record.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { mayTry } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";

const MAX_LINE_COMMENTS = 25;

/** The finding that one of Reeve's own threads is about. */
export function findingOfThread(
  { comments: [first] }: Thread,
  identity: Identity,
): { id: string; isSettled: boolean } | undefined {
  const [, topic, id] =
    (first && isOwn(first, identity) && /^(finding|settled) (\w+)$/.exec(topicOf(first.body) ?? "")) || [];
  return id ? { id, isSettled: topic === "settled" } : undefined;
}

/** `holds` are the gate's unmet conditions. Minor threads stay open until they are all that holds the merge. */
export function inlineEffects(facts: PullFacts, reviewState: ReviewState, holds: Unmet[]): Effect[] {
  const isInTheWay = holds.length > 0 && holds.every(({ needs }) => needs === "resolve");
  return [
    ...(isJudged(reviewState) ? opening(facts, reviewState) : []),
    ...(mayTry(facts, "settle") ? settling(facts, reviewState, isInTheWay) : []),
  ];
}

const isJudged = ({ verdict, remedy }: ReviewState) => verdict !== undefined && !remedy;

/** Each finding gets one line comment in its life. The summary lists them all, anchored or not. */
function opening(
  { snapshot, record, identity, setup, pull, hasSuggestions }: PullFacts,
  { verdict, override }: ReviewState,
): Effect[] {
  if (!setup.policy.review.inline || override) return [];
  const posted = new Set([
    ...record.posted,
    ...snapshot.threads.map((thread) => findingOfThread(thread, identity)?.id),
  ]);
  const fresh = (verdict?.findings ?? []).filter(
    (finding) => deservesThread(finding, snapshot) && !posted.has(finding.id),
  );
  const comments = fresh.slice(0, MAX_LINE_COMMENTS).map(
    (finding): LineComment => ({
      path: finding.path,
      ...linesOf(finding),
      body: `${marker(`finding ${finding.id}`)}\n${lineComment(finding, suggestionInThread(finding, hasSuggestions, setup.policy), testFor(verdict?.proof, finding))}`,
    }),
  );
  if (comments.length === 0) return [];
  const summary = `${count(comments.length, "finding")} at ${shortCommit(pull.head)}.`;
  const review = {
    commit: pull.head,
    body: `${marker("findings")}\n${summary} The verdict is in Reeve's comment in the conversation.`,
    comments,
  };
  return [{ kind: "open-threads", review, ids: fresh.map(({ id }) => id), reason: summary }];
}

function linesOf({ line, anchor, removed }: Finding): Pick<LineComment, "line" | "endLine" | "side"> {
  return removed
    ? { line: removed.line, endLine: removed.endLine, side: "old" }
    : { line, endLine: anchor?.endLine ?? line };
}

function deservesThread(finding: Finding, { threadResolution }: PullSnapshot): boolean {
  // The forge mails the commented line to every watcher, and that would spread a secret.
  if (!(finding.anchor || finding.removed) || finding.source === "rule:secret") return false;
  if (blocks(finding)) return true;
  // Where every thread has to be resolved, one would make a minor finding block.
  return (
    threadResolution !== "required" && finding.severity === "minor" && finding.source.startsWith("model:")
  );
}

type Settle = Effect & { kind: "settle" };

/** Until it is judged, only a thread that repeats another is settled. */
export function settling(facts: PullFacts, reviewState: ReviewState, withMinor: boolean): Settle[] {
  const seen = new Set<string>();
  return facts.snapshot.threads.flatMap((thread): Settle[] => {
    const about = findingOfThread(thread, facts.identity);
    if (!about) return [];
    const why = seen.has(about.id)
      ? "This repeats another comment."
      : isJudged(reviewState) && whySettled(about.id, facts, reviewState, withMinor);
    seen.add(about.id);
    // Once only: a person who opens it again has the last word.
    const isDone = about.isSettled || thread.resolved || facts.record.settled.includes(thread.id);
    if (!why || isDone || hasOthersWords(thread, facts)) return [];
    const said = thread.comments[0]?.body.split("\n").slice(1).join("\n");
    return [
      {
        kind: "settle",
        id: thread.id,
        thread,
        body: `${marker(`settled ${about.id}`)}\n**${why}**\n\n${said}`,
        reason: why,
      },
    ];
  });
}

function whySettled(
  id: string,
  { pull, record }: PullFacts,
  { verdict, override }: ReviewState,
  withMinor: boolean,
): string | undefined {
  if (override) return "A maintainer has approved it as it is.";
  if (!verdict) return undefined;
  const open = verdict.findings.find((finding) => finding.id === id);
  if (open)
    return withMinor && !blocks(open) ? "It does not block, and stays in Reeve's comment." : undefined;
  if (withdrawnIds(record).has(id)) return "Withdrawn.";
  const isDismissed = dismissalsIn(record);
  if (
    record.commands.some(({ findings }) =>
      findings.some((finding) => finding.id === id && isDismissed(finding)),
    )
  )
    return "Dismissed.";
  // A finding that is merely absent from an unfinished review is not fixed.
  return verdict.complete || verdict.progress?.fixed.some((finding) => finding.id === id)
    ? `Fixed by ${shortCommit(pull.head)}.`
    : undefined;
}

/** A reviewer who has joined the thread may have a point of their own, unless they only spoke to Reeve. */
function hasOthersWords({ comments }: Thread, { pull, identity, record }: PullFacts): boolean {
  const asides = asidesIn(record.discussion);
  return comments.some(
    (comment) =>
      !isOwn(comment, identity) &&
      !isSameAccount(comment.author, pull.author) &&
      // A question may have a point in it, which the model tells when it answers.
      (commandIn(comment)?.name ?? "ask") === "ask" &&
      !(asides.has(comment.id) && comment.editedAt === null) &&
      markersIn(comment.body, COMMANDS).hasProse,
  );
}
