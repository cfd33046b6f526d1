import { z } from "zod";

/** What one comment on an issue means. Code decides what follows from it. */
export const ReplyReading = z.object({
  isSettled: z.boolean(),
  needsAnswer: z.boolean(),
  wantsPerson: z.boolean(),
  isVulnerability: z.boolean(),
});
export type ReplyReading = z.infer<typeof ReplyReading>;

export const SAYS_NOTHING: ReplyReading = {
  isSettled: false,
  needsAnswer: false,
  wantsPerson: false,
  isVulnerability: false,
};
export const SETTLES: ReplyReading = { ...SAYS_NOTHING, isSettled: true };
