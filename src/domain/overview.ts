// What the dashboard shows of any item.
import { z } from "zod";

/** Most urgent first. */
export const NEEDS = ["security", "fault", "decide", "hand-over", "admit", "merge", "close"] as const;

/** Why only a maintainer can move an item on, and how. */
const Need = z.object({
  kind: z.enum(NEEDS),
  why: z.string(),
  lift: z.string(),
  /** The comment that moves it on, if one does. */
  command: z.string().optional(),
});
export type Need = z.infer<typeof Need>;

/** An overview is only ever shown. It holds no clock time, so an unchanged item gives an unchanged one. */
export const Overview = z.object({
  title: z.string(),
  url: z.string(),
  author: z.string().nullable(),
  createdAt: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  reason: z.string(),
  hold: z.string().nullable(),
  need: Need.nullable(),
});
export type Overview = z.infer<typeof Overview>;

const MAX_LENGTH = 400;

/** Cuts between words: half a secret would no longer be known for one when it is masked. */
export function brief(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  const lastGap = text.slice(0, MAX_LENGTH).search(/\s\S*$/);
  return `${text.slice(0, Math.max(lastGap, 0))}…`;
}
