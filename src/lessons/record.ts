import { z } from "zod";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";

export const MAX_LESSONS = 200;
/** In characters. */
export const MAX_TEXT = 1_000;

const Lesson = z.object({
  /** Derived from the comment that taught it. */
  id: z.string(),
  /** The maintainer's own words, with secrets masked. */
  text: z.string(),
  /** Globs. With none, it is for every change. */
  paths: z.array(z.string()),
  /** The findings whose dismissal it explains. A model wrote them, about a stranger's code. */
  about: z.array(z.object({ path: z.string(), message: z.string() })),
  source: z.object({
    by: z.string(),
    at: z.string(),
    url: z.string(),
    how: z.enum(["remember", "dismiss"]),
  }),
});
export type Lesson = z.infer<typeof Lesson>;

/** A command that has been carried out. It keeps that from happening again, so a forgotten lesson stays forgotten. */
const Receipt = z.object({
  id: z.string(),
  /** When the command was written. */
  at: z.string(),
  /** The Markdown that is still to be posted. A list has none, since it is made when it is posted. */
  reply: z.string().optional(),
  isAnswered: z.boolean(),
});
export type Receipt = z.infer<typeof Receipt>;

export const Lessons = z.object({
  format: z.literal(1),
  /** Oldest first. */
  lessons: z.array(Lesson),
  receipts: z.array(Receipt),
  /** When the newest command whose receipt did not fit was written, in milliseconds. */
  receiptsDroppedUntil: z.number().optional(),
});
export type Lessons = z.infer<typeof Lessons>;

export const LESSONS = "lessons";
export const NO_LESSONS: Lessons = { format: 1, lessons: [], receipts: [] };

export function lessonsRecord({ store, forge }: Pick<Wiring, "store" | "forge">): Document<Lessons> {
  return new Document(store, keyOf(forge, LESSONS), { schema: Lessons, empty: NO_LESSONS });
}

export async function storedLessons(wiring: Pick<Wiring, "store" | "forge">): Promise<Lesson[]> {
  return (await lessonsRecord(wiring).load()).value.lessons;
}
