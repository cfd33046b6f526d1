import type { PullSnapshot } from "../domain/pull.ts";
import type { Task } from "../engine/loop.ts";
import { NumberSet } from "../engine/number-set.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { type GivenOrder, lessonCommandsIn } from "../lessons/orders.ts";
import { lessonTasks } from "../lessons/tasks.ts";
import { knownFinding } from "./commands/command.ts";
import { idsIn } from "./commands/dismiss.ts";
import { findingOfThread } from "./inline.ts";
import { OPEN_PULLS, type PullRecord } from "./record.ts";

/**
 * What maintainers have lately said on it about lessons. While it is open, that is what the record has accepted.
 * Once it has ended the record judges no command, and these are the only ones that still count.
 */
export async function lessonOrders(
  repo: RepoContext,
  { pull, comments, reviews, threads }: PullSnapshot,
  record: PullRecord,
): Promise<GivenOrder[]> {
  const written = [
    ...comments,
    ...reviews.map((review) => ({ ...review, id: `review-${review.id}`, createdAt: review.submittedAt })),
    ...threads.flatMap((thread) => thread.comments),
  ];
  const commands = await lessonCommandsIn(repo, { kind: "pull", number: pull.number }, written);
  return commands.flatMap(({ order, argument, comment }) => {
    const judged = record.commands.find(({ id }) => id === comment.id);
    if (judged ? judged.refusal !== null || judged.name !== order.name : pull.state === "open") return [];
    if (order.name !== "dismiss") return [order];
    const thread = threads.find((one) => one.comments.includes(comment));
    const ids = idsIn({ argument, inThreadOf: thread && findingOfThread(thread, repo.wiring.forge)?.id });
    return [{ ...order, findings: judged?.findings ?? ids.flatMap((id) => knownFinding(record, id) ?? []) }];
  });
}

/** A lesson waits for a voided approval to come down, and goes before the model is asked or the pull request ends. */
export async function withLessonTasks(
  tasks: Task<PullRecord>[],
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
): Promise<Task<PullRecord>[]> {
  const orders = await lessonOrders(repo, snapshot, record);
  if (orders.length === 0) return tasks;
  const item = { kind: "pull", number: snapshot.pull.number } as const;
  const due = await lessonTasks<PullRecord>(repo, item, orders, snapshot.comments);
  if (await hasEndedUnseen(repo, snapshot, record)) return due;
  const place = tasks.findIndex((task) => (task.kind === "step" ? task.isSlow : task.weight === "final"));
  return tasks.toSpliced(place < 0 ? tasks.length : place, 0, ...due);
}

/** Whether it is looked at only for such an order: it ended unseen, so there is nothing else to note or count. */
async function hasEndedUnseen({ wiring }: RepoContext, { pull }: PullSnapshot, record: PullRecord) {
  if (pull.state === "open" || record.seen || record.outcome) return false;
  return !(await new NumberSet(wiring, OPEN_PULLS).has(pull.number));
}
