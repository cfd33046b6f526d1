import { isOwn, marker } from "../../domain/own.ts";
import { DAY } from "../../engine/backoff.ts";
import type { Effect } from "../effects.ts";
import type { PullFacts } from "../facts.ts";
import type { Judgement } from "../judgement.ts";
import type { AnswerFacts } from "./command.ts";
import { COMMANDS } from "./list.ts";

/** Of each kind of asker, so that an author cannot use up the maintainers' share. */
const MAX_ANSWERS = 20;

/** One comment for each command that has an answer. Those from before yesterday have lost their asker. */
export function answerEffects(facts: PullFacts, { reviewState, gate }: Judgement): Effect[] {
  const { record, snapshot, identity, now } = facts;
  const known: AnswerFacts = {
    pull: facts.pull,
    record,
    gate,
    reason: reviewState.reason,
    review: reviewState.verdict?.review,
    proof: reviewState.verdict?.proof,
  };
  const asking = record.commands.filter(({ name, refusal }) => !refusal && COMMANDS.get(name)?.answer);
  const commands = [true, false].flatMap((byAuthor) =>
    asking.filter(({ isByAuthor }) => isByAuthor === byAuthor).slice(0, MAX_ANSWERS),
  );
  return commands.flatMap((command): Effect[] => {
    const topic = `answer ${command.id}`;
    const reason = `${command.by} asked.`;
    const isShown = snapshot.comments.some((comment) => isOwn(comment, identity, topic));
    const stored = record.answers.find(({ to }) => to === command.id);
    if (isShown || stored?.isPosted || Date.parse(command.at) < now.getTime() - DAY) return [];
    const text = COMMANDS.get(command.name)?.answer?.(command, known);
    return text === undefined
      ? []
      : [{ kind: "answer", id: command.id, body: `${marker(topic)}\n${text}`, reason }];
  });
}
