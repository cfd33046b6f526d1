import { SAYS_NOTHING, SETTLES } from "../comments/replies/reading.ts";
import { isSameAccount } from "../domain/account.ts";
import { DAY, MINUTE } from "../engine/backoff.ts";
import { isAside, type Message, settledKeyOf } from "./messages.ts";
import type { Progress } from "./progress.ts";
import { keyOfText, type Reader } from "./readings.ts";

/** How many of the newest comments are read, of the creator's and of everyone else's. A flood costs no more. */
const MOST_READ = 8;
const UNREAD = { ...SAYS_NOTHING, needsAnswer: true };

/** What the creator's unanswered comments come to, taken together. `isOver`: no answer of theirs is awaited. */
export function creatorsTurn(progress: Progress, reader: Reader, isOver: boolean) {
  const { fromCreator, lastReply, takenBackBy } = progress;
  const recent = new Set(progress.recent);
  const settledKey = lastReply && settledKeyOf(lastReply.comment.body);
  const settledAt = settledKey ? fromCreator.findIndex((message) => keyOfText(message) === settledKey) : -1;
  const said = fromCreator.slice(settledAt + 1).map((message, index, all) => {
    if (index < all.length - MOST_READ) return reader.known(message) ?? UNREAD;
    const reading = reader.read(message, isOver && recent.has(message) ? DAY : undefined);
    // A maintainer who lifts a hand-over has seen its cause, and wants an answer all the same.
    const isLifted = takenBackBy !== undefined && !recent.has(message);
    return isLifted ? (reading.isSettled ? SETTLES : UNREAD) : reading;
  });
  const lastSettled = said.findLastIndex(({ isSettled }) => isSettled);
  const open = said.slice(lastSettled + 1);
  const wantsPerson = open.some((one) => one.wantsPerson);
  const needsAnswer = open.some((one) => one.needsAnswer || one.isVulnerability);
  return {
    isSettled: (settledAt >= 0 || lastSettled >= 0) && !wantsPerson && !needsAnswer,
    needsAnswer,
    wantsPerson,
    // It is in the open, whatever they said next.
    isVulnerability: said.some((one) => one.isVulnerability),
  };
}

/** The first person beside the creator who is owed an answer, by their newest comment. */
export function secondPerson(messages: Message[], reader: Reader) {
  const others = messages
    .filter(({ role, comment }) => role === "bystander" && /\p{L}/u.test(comment.body))
    .slice(-MOST_READ);
  const answered = new Set(messages.filter(isAside).map(({ mark }) => mark?.to));
  const fromHere = (index: number) =>
    others
      .slice(index)
      .filter(({ comment }) => isSameAccount(comment.author, others[index]?.comment.author ?? null));
  const owed = others.flatMap((message, index) => {
    if ([message, ...fromHere(index)].some(({ comment }) => answered.has(comment.id))) return [];
    const { needsAnswer, isVulnerability } = reader.read(message, MINUTE);
    return needsAnswer || isVulnerability ? { message, isVulnerability } : [];
  });
  const own = owed.filter(
    (one) =>
      one === owed[0] || isSameAccount(one.message.comment.author, owed[0]?.message.comment.author ?? null),
  );
  const newest = own.at(-1)?.message;
  return newest && { to: newest.comment.id, isVulnerability: own.some((one) => one.isVulnerability) };
}
