import { answeredId } from "../../comments/addressing.ts";
import { laterOf } from "../../domain/comment.ts";
import { isOwn } from "../../domain/own.ts";
import { type Judged, reactionEffects, refusalReplies } from "../../engine/receipts.ts";
import { may } from "../../policy/abilities.ts";
import { placesIn } from "../discussion/places.ts";
import type { Effect } from "../effects.ts";
import type { PullFacts } from "../facts.ts";
import { addressesIn } from "./addresses.ts";
import { type NewCommand, NO_ACCESS } from "./command.ts";

/** Whether its writer is still to hear of it. A new store finds all the old comments new, and Reeve's own tell which are. */
export function awaitsReceipt({ comment }: NewCommand, facts: PullFacts): boolean {
  const { record, snapshot, identity, setup } = facts;
  const isEarlier = ({ createdAt, editedAt }: NewCommand["comment"]) =>
    Date.parse(laterOf(createdAt, editedAt)) < Date.parse(comment.createdAt);
  const isUnseen = () => snapshot.comments.filter((one) => isOwn(one, identity)).every(isEarlier);
  return may(setup.policy, "comment") && (record.seen !== undefined || isUnseen());
}

/** A reaction to each command, and one reply to each refusal, where the command was written. */
export function receiptEffects(facts: PullFacts): Effect[] {
  const { record, snapshot, identity, now } = facts;
  const addresses = addressesIn(snapshot);
  const commands = record.commands.map(
    ({ id, name, by, at, refusal, isByAuthor, awaitsReceipt }): Judged => ({
      comment: { id, url: addresses.get(id) ?? "", createdAt: at },
      name,
      by,
      role: isByAuthor ? "author" : refusal === NO_ACCESS ? "stranger" : "maintainer",
      refusal,
      isNew: awaitsReceipt === true && addresses.has(id),
    }),
  );
  const posted = new Set(record.answers.flatMap(({ to, isPosted }) => (isPosted ? to : [])));
  const untold = refusalReplies(commands, now).filter(({ id }) => !posted.has(id));
  const places = untold.length > 0 ? placesIn(snapshot, identity) : [];
  const replies = untold.flatMap((reply) =>
    places.flatMap(({ thread, comments }): Effect[] => {
      const to = comments.find(({ id }) => id === reply.id);
      if (!to || comments.some((comment) => answeredId(comment, identity) === to.id)) return [];
      return [{ kind: "refusal", ...reply, to, thread, isNext: to === comments.at(-1) }];
    }),
  );
  return [...reactionEffects(commands, record, now), ...replies];
}
