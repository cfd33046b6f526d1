import { type Finding, isAboutSecurity } from "../domain/finding.ts";
import { clip } from "../text/words.ts";
import { type Lesson, type Lessons, MAX_LESSONS, type Receipt } from "./record.ts";
import {
  alreadyKnown,
  forgotten,
  isFull,
  noLessonFromDismissal,
  notDone,
  ONE_COMMAND,
  remembered,
} from "./wording.ts";
import { lessonIn } from "./words.ts";

const KEPT_RECEIPTS = 300;
/** What a lesson keeps of the findings that it is about. */
const ABOUT = { findings: 3, path: 200, message: 300 };

export const LESSON_COMMANDS = ["remember", "forget", "lessons", "dismiss"] as const;

/** A maintainer's command about lessons. */
export type Order = Omit<Lesson["source"], "how"> & {
  /** Derived from its comment. A lesson that it teaches gets the same. */
  id: string;
  name: (typeof LESSON_COMMANDS)[number];
  /** The lesson, the ids to forget, or the reason for the dismissal. */
  words: string;
  /** Those that it dismisses. */
  findings: Finding[];
  isEdited: boolean;
  /** Its comment holds another command, which is not carried out. */
  isFollowed?: boolean;
};

export function receiptOf(known: Lessons, { id, at }: Pick<Order, "id" | "at">): Receipt | undefined {
  const wasDropped = Date.parse(at) <= (known.receiptsDroppedUntil ?? 0);
  return (
    known.receipts.find((one) => one.id === id) ?? (wasDropped ? { id, at, isAnswered: true } : undefined)
  );
}

/** Pure. Carries the order out unless that has been done, and leaves a receipt with the reply. */
export function obeyed(known: Lessons, order: Order): Lessons {
  if (receiptOf(known, order)) return known;
  const { lessons = known.lessons, reply: result } = resultOf(known.lessons, order);
  const reply = result && order.isFollowed ? `${result}\n\n${ONE_COMMAND}` : result;
  const all = [...known.receipts, { id: order.id, at: order.at, ...(reply && { reply }), isAnswered: false }];
  const dropped = all.slice(0, -KEPT_RECEIPTS).map(({ at }) => Date.parse(at));
  return {
    ...known,
    lessons,
    receipts: all.slice(-KEPT_RECEIPTS),
    ...(dropped.length > 0 && {
      receiptsDroppedUntil: Math.max(known.receiptsDroppedUntil ?? 0, ...dropped),
    }),
  };
}

export function answered(known: Lessons, id: string): Lessons {
  const receipts = known.receipts.map((one) => (one.id === id ? { id, at: one.at, isAnswered: true } : one));
  return { ...known, receipts };
}

type Result = { lessons?: Lesson[]; reply?: string };

function resultOf(lessons: Lesson[], order: Order): Result {
  if (order.name === "lessons") return {};
  // Anyone with write access can edit anyone's comment, so its words may not be its writer's.
  if (order.isEdited) return { reply: notDone(order.name, "the comment was edited. Write it in a new one") };
  return order.name === "forget" ? forget(lessons, order.words) : teach(lessons, order, order.name);
}

const MOST_FORGOTTEN = 20;

function forget(lessons: Lesson[], words: string): Result {
  // An id further on may be named only to be spared.
  const leading = /^(?:lessons?:?)?(?:(?:[`\s,]|\band\b)*\b[0-9a-f]{8}\b)+/.exec(
    words.slice(0, 1_000).toLowerCase(),
  );
  const ids = [...new Set(leading?.[0].match(/[0-9a-f]{8}/g))];
  if (ids.length === 0 || ids.length > MOST_FORGOTTEN) {
    const why = `it takes the ids of up to ${MOST_FORGOTTEN} lessons, which \`/reeve lessons\` lists`;
    return { reply: notDone("forget", why) };
  }
  const gone = lessons.filter(({ id }) => ids.includes(id));
  const unknown = ids.filter((id) => !gone.some((lesson) => lesson.id === id));
  return { lessons: lessons.filter((lesson) => !gone.includes(lesson)), reply: forgotten(gone, unknown) };
}

function teach(lessons: Lesson[], order: Order, how: Lesson["source"]["how"]): Result {
  const { id, words, findings, by, at, url } = order;
  if (how === "dismiss" && findings.length === 0)
    return { reply: notDone(how, "Reeve knows no such finding here. `/reeve remember TEXT` needs none") };
  const guarded = findings.find((one) => !one.source.startsWith("model:") || isAboutSecurity(one));
  if (guarded) return { reply: noLessonFromDismissal(guarded) };
  const read = lessonIn(words);
  if (typeof read === "string") return { reply: notDone(how, read) };

  const about = findings
    .slice(0, ABOUT.findings)
    .map(({ path, message }) => ({ path: clip(path, ABOUT.path), message: clip(message, ABOUT.message) }));
  const lesson: Lesson = { id, ...read, about, source: { by, at, url, how } };
  const same = lessons.find((other) => contentOf(other) === contentOf(lesson));
  if (same) return { reply: alreadyKnown(same) };
  if (lessons.length >= MAX_LESSONS) return { reply: isFull() };
  return { lessons: [...lessons, lesson], reply: remembered(lesson) };
}

const contentOf = ({ text, paths, about }: Lesson) => JSON.stringify([text, paths, about]);
