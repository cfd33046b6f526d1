import type { Comment } from "../../domain/comment.ts";
import { isOwn, REVIEW_TOPIC } from "../../domain/own.ts";
import type { Thread } from "../../domain/pull.ts";
import { diffBlock, nativeBlock, type Suggestion, suggestionOf } from "../../review/suggestion.ts";
import { shortCommit } from "../../text/words.ts";
import { dismissalsIn } from "../commands/dismiss.ts";
import type { PullFacts } from "../facts.ts";
import { findingOfThread } from "../inline.ts";
import type { CommandEntry } from "../record.ts";
import type { Choice } from "./edits.ts";

/** What the commands ask for, as far as their writers were shown it. The gravest comes first. */
export function choose(commands: CommandEntry[], facts: PullFacts): Choice {
  const { record, snapshot } = facts;
  const outdated = commands.find(({ subject }) => subject.head !== record.decided?.subject.head);
  const refusal = outdated && `The branch has moved on from ${shortCommit(outdated.subject.head)}.`;
  const choice: Choice = { suggestions: [], skipped: [], refusal };
  if (refusal) return choice;
  const asks = commands.map((command) => ({ command, thread: threadOf(command, snapshot.threads) }));
  const isDismissed = dismissalsIn(record);
  for (const finding of record.decided?.findings ?? []) {
    const { id } = finding;
    const suggestion = isDismissed(finding) ? undefined : suggestionOf(finding);
    const asking = asks.filter(({ command: { argument } }) =>
      argument ? argument.includes(id) : suggestion,
    );
    if (asking.length === 0) continue;
    if (!suggestion) {
      choice.skipped.push({
        id,
        why: isDismissed(finding) ? "it was dismissed" : "it has no suggested change",
      });
    } else if (asking.some(({ command, thread }) => wasShown(suggestion, command, thread, facts))) {
      choice.suggestions.push(suggestion);
    } else {
      const why = `its present suggestion was not on show where you asked. If Reeve's review comment has it, write \`/reeve apply ${id}\` in an ordinary comment`;
      choice.skipped.push({ id, why });
    }
  }
  return choice;
}

const threadOf = (command: CommandEntry, threads: Thread[]) =>
  threads.find(({ comments }) => comments.some(({ id }) => id === command.id));

/** A thread keeps its first suggestion, and a later review can make another for the same finding. */
function wasShown(
  suggestion: Suggestion,
  command: CommandEntry,
  askedIn: Thread | undefined,
  { pull, snapshot, identity }: PullFacts,
): boolean {
  const holds = (comment: Comment | undefined, block: string | undefined) =>
    comment !== undefined &&
    block !== undefined &&
    Date.parse(comment.editedAt ?? comment.createdAt) <= Date.parse(command.at) &&
    comment.body.replaceAll("\r\n", "\n").includes(`\n${block}\n`);
  const isAbout = (thread: Thread) => findingOfThread(thread, identity)?.id === suggestion.id;
  // Once the head has moved nothing is committed. What moved it, and the thread, may be this command's own commit.
  const hasMoved = pull.head !== command.subject.head;
  const shows = ({ comments: [first], outdated, line }: Thread) =>
    holds(first, diffBlock(suggestion)) ||
    ((hasMoved || (!outdated && line === suggestion.endLine)) && holds(first, nativeBlock(suggestion)));
  if (askedIn && isAbout(askedIn)) return shows(askedIn);
  const summary = snapshot.comments.find((comment) => isOwn(comment, identity, REVIEW_TOPIC));
  return holds(summary, diffBlock(suggestion)) || snapshot.threads.filter(isAbout).some(shows);
}
