import type { ItemAddress } from "../adapters/forge/port.ts";
import type { Comment } from "../domain/comment.ts";
import { isOwn, marker } from "../domain/own.ts";
import type { Task } from "../engine/loop.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { commonSending, writeTask } from "../engine/writes.ts";
import { visibleProse } from "../text/prompt-text.ts";
import { answered, obeyed, receiptOf } from "./obey.ts";
import type { GivenOrder } from "./orders.ts";
import { lessonsRecord } from "./record.ts";
import { lessonList } from "./wording.ts";

const topicOf = ({ commentId }: GivenOrder) => `lesson ${commentId}`;

/**
 * What is still to be done about the orders on one item, of whatever kind: each is carried out, and then answered
 * in the conversation. One that has its answer is done with, even if the store does not know of it.
 */
export async function lessonTasks<Record>(
  repo: RepoContext,
  item: ItemAddress,
  orders: GivenOrder[],
  conversation: Comment[],
): Promise<Task<Record>[]> {
  const { wiring } = repo;
  const { forge } = wiring;
  const { policy } = repo.setup;
  const repliesTo = (order: GivenOrder) => conversation.filter((one) => isOwn(one, forge, topicOf(order)));
  // A forge has no idempotency key, so a reply that timed out can land beside its retry.
  const removals = orders
    .flatMap((order) => repliesTo(order).slice(1))
    .map(({ id }) => {
      const effect = { kind: "remove-comment", id, reason: "One is enough." } as const;
      return writeTask<Record>(
        effect,
        { key: `remove-comment:${id}` },
        policy,
        commonSending(effect, item, forge),
      );
    });
  const open = orders.filter((order) => repliesTo(order).length === 0);
  if (open.length === 0) return removals;

  const document = lessonsRecord(wiring);
  const { value: known } = await document.load();
  const tasks = open.flatMap((order): Task<Record>[] => {
    const receipt = receiptOf(known, order);
    if (!receipt) return [{ kind: "step", isSlow: false, run: () => carryOut(order, wiring) }];
    if (receipt.isAnswered) return [];
    const send = async () => {
      await forge.comments.create(
        item,
        `${marker(topicOf(order))}\n${receipt.reply ?? lessonList(known.lessons)}`,
      );
      await document.amend((latest) => answered(latest, order.id));
    };
    const effect = { kind: "lesson-reply", id: order.id, reason: `${order.by} gave the command.` };
    const ability = item.kind === "issue" ? "reply" : "comment";
    const action = `answer /reeve ${order.name}`;
    return [writeTask(effect, { key: `lesson-reply:${order.id}` }, policy, [ability, action, send])];
  });
  return [...tasks, ...removals];
}

async function carryOut<Record>(order: GivenOrder, wiring: Wiring) {
  const words = await visibleProse(order.words, wiring.mask);
  await lessonsRecord(wiring).amend((known) => obeyed(known, { ...order, words }));
  // What the reply confirms must outlast this run.
  await wiring.store.flush?.();
  return { update: (record: Record) => record, notes: [] };
}
