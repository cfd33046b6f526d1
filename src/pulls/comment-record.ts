import { z } from "zod";
import { ModelReading } from "../comments/model/readings.ts";
import { StoredFailure } from "../engine/log.ts";

/** What the model has read of a pull request's comments. */
export const CommentRecord = z.object({
  /** By the key of each text. A text that has none here is unread, and holds the merge. */
  readings: z.record(z.string(), ModelReading),
  lastFailure: z
    .object({
      failure: StoredFailure,
      at: z.string(),
      attempts: z.number(),
      /** A hash of the model and the budget. */
      settings: z.string(),
      /** A hash of the texts that stayed unread. */
      texts: z.string(),
      /** The newest `/reeve review` at the time. */
      request: z.string().optional(),
    })
    .optional(),
});
export type CommentRecord = z.infer<typeof CommentRecord>;
