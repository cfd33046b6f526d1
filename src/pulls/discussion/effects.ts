import { answeredId } from "../../comments/addressing.ts";
import { timeOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import { DAY } from "../../engine/backoff.ts";
import type { Effect } from "../effects.ts";
import type { PullFacts } from "../facts.ts";
import { placesIn } from "./places.ts";
import type { Question } from "./questions.ts";

export function askingDue(
  { now, unreadable }: PullFacts,
  questions: Question[],
): (Effect & { kind: "ask" }) | undefined {
  const question = unreadable ? undefined : questions.find(({ askAt }) => askAt <= now);
  return question && { kind: "ask", question, reason: `${loginOf(question.last.author)} spoke to Reeve.` };
}

/** Posts the answers that the record holds. One from before yesterday, which a mode may have held back, stays unsent. */
export function replyEffects({ record, snapshot, identity, now }: PullFacts): Effect[] {
  const unsent = new Map(
    record.discussion?.exchanges.flatMap(({ to, text, at }) =>
      text && timeOf(at) > now.getTime() - DAY ? [[to, text] as const] : [],
    ),
  );
  if (unsent.size === 0) return [];
  const asked = new Set(record.discussion?.exchanges.map(({ to }) => to));
  return placesIn(snapshot, identity).flatMap(({ thread, comments }) => {
    const shown = new Set(comments.map((comment) => answeredId(comment, identity)));
    return comments.flatMap((to, index): Effect[] => {
      const text = unsent.get(to.id);
      // A run that stalled can store its answer after a later one has covered the same question.
      if (!text || comments.slice(index).some(({ id }) => shown.has(id) && asked.has(id))) return [];
      const isNext = index === comments.length - 1;
      return [{ kind: "reply", id: to.id, to, thread, text, isNext, reason: `${loginOf(to.author)} asked.` }];
    });
  });
}

/** A reply that timed out can land beside its retry. Of two in the conversation, `decide` removes the later anyway. */
export function doubleReplyEffects({ snapshot, identity }: PullFacts): Effect[] {
  const answered = new Set(snapshot.comments.map((comment) => answeredId(comment, identity)));
  return snapshot.threads
    .flatMap(({ comments }) => comments)
    .flatMap((comment): Effect[] => {
      const to = answeredId(comment, identity);
      const isSecond = to !== undefined && answered.has(to);
      answered.add(to);
      return isSecond ? [{ kind: "remove-reply", id: comment.id, reason: "One is enough." }] : [];
    });
}
