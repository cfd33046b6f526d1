import { isOwn, marker } from "../../domain/own.ts";
import { DAY } from "../../engine/backoff.ts";
import { accepted } from "../commands/command.ts";
import type { Effect } from "../effects.ts";
import type { PullFacts } from "../facts.ts";
import { choose } from "./choose.ts";

/**
 * These come before any other work, which could replace the review that the commands were about. Commands that
 * came together share one commit, or the first would leave the others on an old head.
 */
export function applyEffects(facts: PullFacts): Effect[] {
  const { record, snapshot, identity, now } = facts;
  const answerTo = (id: string) => record.answers.find(({ to }) => to === id);
  const open = accepted(record, "apply").filter(
    ({ id, at }) =>
      Date.parse(at) >= now.getTime() - DAY &&
      !snapshot.comments.some((comment) => isOwn(comment, identity, `answer ${id}`)),
  );
  const replies = open.flatMap(({ id, by }): Effect[] => {
    const { text, isPosted } = answerTo(id) ?? {};
    const body = `${marker(`answer ${id}`)}\n${text}`;
    return text === undefined || isPosted ? [] : [{ kind: "answer", id, body, reason: `${by} asked.` }];
  });
  const waiting = open.filter(({ id }) => !answerTo(id));
  const [first] = waiting;
  if (!first) return replies;
  const { id, by, subject } = first;
  const commands = waiting.filter((command) => command.subject.head === subject.head);
  const choice = choose(commands, facts);
  return [...replies, { kind: "apply", id, head: subject.head, commands, choice, reason: `${by} asked.` }];
}
