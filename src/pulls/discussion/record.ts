import { z } from "zod";
import { ModelFailure } from "../../domain/review.ts";

/** Each has caps of its own, so that an author cannot use up the maintainers' share. */
const SIDES = ["maintainer", "author"] as const;
export type Side = (typeof SIDES)[number];

/** What the model made of some comments that were said to Reeve in one place. The caps bound their number. */
const Exchange = z.object({
  /** The id of the newest of them. It covers all that came before in that place. */
  to: z.string(),
  /** When that was written, for the case that it is deleted. */
  writtenAt: z.string(),
  thread: z.string().optional(),
  side: z.enum(SIDES),
  at: z.string(),
  isSilent: z.boolean(),
  /** The answer's Markdown, until it is posted. */
  text: z.string().optional(),
  /** The ids of the findings that it withdraws. */
  withdraws: z.array(z.string()),
  /** The ids of the maintainers' comments among them that want nothing of the author. */
  asides: z.array(z.string()),
  /** Why it holds the merge: the answer admits a defect, or a maintainer got only an apology. */
  holds: z.enum(["defect", "unanswered"]).optional(),
});
export type Exchange = z.infer<typeof Exchange>;

const Setback = z.object({
  failure: ModelFailure,
  at: z.string(),
  attempts: z.number(),
  /** A hash of the model and the budget. */
  settings: z.string(),
});

export const Discussion = z.object({
  exchanges: z.array(Exchange),
  /** The last call for each side, if it failed. */
  setbacks: z.object({ maintainer: Setback.optional(), author: Setback.optional() }),
});
export type Discussion = z.infer<typeof Discussion>;

export const NO_DISCUSSION: Discussion = { exchanges: [], setbacks: {} };

export const asidesIn = (discussion: Discussion | undefined) =>
  new Set(discussion?.exchanges.flatMap(({ asides }) => asides));
