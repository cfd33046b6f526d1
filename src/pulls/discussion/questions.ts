// Which comments still wait for an answer. The forge's markers count beside the record, so a lost store
// neither repeats an answer nor renews a cap.
import { Addressing, answeredId } from "../../comments/addressing.ts";
import { markersIn } from "../../comments/markers.ts";
import { timeOf } from "../../comments/remarks.ts";
import type { Comment } from "../../domain/comment.ts";
import { isOwn, REVIEW_TOPIC, topicOf } from "../../domain/own.ts";
import { DAY, HOUR, MINUTE, modelSettingsHash, retryAfterFailure } from "../../engine/backoff.ts";
import { commandIn } from "../../engine/commands.ts";
import { groupBy } from "../../text/group-by.ts";
import { COMMANDS } from "../commands/list.ts";
import type { PullFacts } from "../facts.ts";
import { sideOf } from "./askers.ts";
import { type Place, placesIn } from "./places.ts";
import { type Exchange, NO_DISCUSSION, type Side } from "./record.ts";

/** For each side. `exchanges` also counts the comments that the model read and left unanswered. */
export const CAPS = { inThread: 5, onPull: 20, exchanges: 60 };

/** A visit has a limited number of rounds, of which an exchange can take five, and other pull requests wait for it. */
const IN_ONE_VISIT = 5;

/** Comments in a row in one place, which get one answer. */
export type Question = Place & {
  asked: Comment[];
  /** The newest of them. */
  last: Comment;
  side: Side;
  /** The cap that an answer would reach. At `exchanges`, silence reaches it too. */
  reaches: keyof typeof CAPS | undefined;
  askAt: Date;
};

type Handled = Pick<Exchange, "to" | "writtenAt" | "thread" | "side" | "isSilent">;

/** What was said before this is never answered. Where Reeve has been before, an upgrade or a new store wakes nothing. */
export function listensSince({ record, snapshot, identity, now }: PullFacts): string {
  const hasBeenHere = snapshot.comments.some((comment) => isOwn(comment, identity, REVIEW_TOPIC));
  return record.listensSince ?? new Date(now.getTime() - (hasBeenHere ? HOUR : DAY)).toISOString();
}

/** Maintainers' first. */
export function openQuestions(facts: PullFacts): Question[] {
  const { snapshot, identity, record, setup, model, pull } = facts;
  if (model === undefined || setup.fault || pull.state !== "open") return [];
  const places = placesIn(snapshot, identity);
  const sides = askersIn(places, facts);
  if (sides.size === 0) return [];
  const handled = handledIn(places, sides, facts);
  const handledAt = groupBy(handled, ({ thread }) => thread);
  const since = timeOf(listensSince(facts));
  const refused = new Set(record.commands.flatMap(({ id, refusal }) => (refusal ? id : [])));

  const questions = places.flatMap((place): Question[] => {
    const here = handledAt.get(place.thread?.id) ?? [];
    const left = (side: Side) => leftFor(side, handled, place.thread ? here : []);
    const hasRoom = (side: Side | undefined) => side && Object.values(left(side)).every((more) => more > 0);
    const asked = after(here, place.comments).filter(
      (one) => timeOf(one.createdAt) >= since && !refused.has(one.id) && hasRoom(sides.get(one)),
    );
    const last = asked.at(-1);
    if (!last) return [];
    const side = asked.some((one) => sides.get(one) === "maintainer") ? "maintainer" : "author";
    const reaches = (["exchanges", "onPull", "inThread"] as const).find((cap) => left(side)[cap] === 1);
    return [{ ...place, asked, last, side, reaches, askAt: nextTry(side, facts) }];
  });
  return questions.sort((one, other) => Number(one.side === "author") - Number(other.side === "author"));
}

/** Each comment that is said to Reeve by someone who gets answers. Any other command is its own answer. */
function askersIn(places: Place[], facts: PullFacts): Map<Comment, Side> {
  const addressing = new Addressing(facts.snapshot, facts.identity);
  const sides = new Map<Comment, Side>();
  for (const { thread, comments } of places) {
    const isReevesThread = thread !== undefined && addressing.isReevesThread(thread);
    for (const comment of comments) {
      // Any marker is a Reeve's, this one's or another's.
      const side = comment.hidden || topicOf(comment.body) ? undefined : sideOf(comment.author, facts);
      if (!side || !(isReevesThread || addressing.isToReeve(comment))) continue;
      const command = commandIn(comment);
      if (command ? command.name === "ask" : markersIn(comment.body, COMMANDS).hasProse)
        sides.set(comment, side);
    }
  }
  return sides;
}

function handledIn(places: Place[], sides: Map<Comment, Side>, { record, identity }: PullFacts): Handled[] {
  const { exchanges } = record.discussion ?? NO_DISCUSSION;
  const recorded = new Set(exchanges.map(({ to }) => to));
  const shown = places.flatMap(({ thread, comments }) => {
    const answered = new Set(comments.map((comment) => answeredId(comment, identity)));
    return comments.flatMap((comment) => {
      const [{ id: to, createdAt: writtenAt }, side] = [comment, sides.get(comment)];
      return side && answered.has(to) && !recorded.has(to)
        ? { to, writtenAt, thread: thread?.id, side, isSilent: false }
        : [];
    });
  });
  return [...exchanges, ...shown];
}

/** The comments that came after all that has been dealt with. Forges count time in seconds, so order goes first. */
function after(handled: Handled[], comments: Comment[]): Comment[] {
  const ends = handled.map(({ to, writtenAt }) => {
    const index = comments.findIndex(({ id }) => id === to);
    return index >= 0
      ? index
      : comments.findLastIndex(({ createdAt }) => timeOf(createdAt) <= timeOf(writtenAt));
  });
  return comments.slice(Math.max(-1, ...ends) + 1);
}

function leftFor(side: Side, onPull: Handled[], inThread: Handled[]): typeof CAPS {
  const own = (some: Handled[]) => some.filter((one) => one.side === side);
  const answers = (some: Handled[]) => own(some).filter(({ isSilent }) => !isSilent).length;
  return {
    inThread: CAPS.inThread - answers(inThread),
    onPull: CAPS.onPull - answers(onPull),
    exchanges: CAPS.exchanges - own(onPull).length,
  };
}

function nextTry(side: Side, { record, model, setup, now, askedInVisit = 0 }: PullFacts): Date {
  if (askedInVisit >= IN_ONE_VISIT) return new Date(now.getTime() + MINUTE);
  const setback = record.discussion?.setbacks[side];
  if (setback?.settings !== modelSettingsHash(model, setup.policy)) return now;
  // A failure that is kept is one that may pass, even if the same request got a bad answer.
  const failure = { ...setback.failure, transient: setback.failure.kind !== "rejected" };
  return retryAfterFailure({ ...setback, failure }) ?? now;
}
