import { z } from "zod";
import { Finding } from "../../domain/finding-schema.ts";
import { FINAL_FATES } from "./fates.ts";

/** Findings that are alike in all that the figures ask. */
export const FindingCount = Finding.pick({ source: true, severity: true, needsPerson: true }).extend({
  fate: z.enum(FINAL_FATES),
  /** Reeve was not allowed to post them. */
  isUnseen: z.literal(true).optional(),
  count: z.number(),
});
export type FindingCount = z.infer<typeof FindingCount>;
