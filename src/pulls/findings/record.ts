import { z } from "zod";
import { Finding } from "../../domain/finding-schema.ts";
import { Reproduction } from "../../domain/proof.ts";

/**
 * `withdrawn`: by Reeve, when it was argued with. `overridden`: it held the merge, and `/reeve approve` lifted that.
 * `removed`: its file left the change. `lapsed`: it is no longer reported, and nothing shows that it was fixed.
 */
export const FATES = ["open", "fixed", "dismissed", "withdrawn", "overridden", "removed", "lapsed"] as const;
export type Fate = (typeof FATES)[number];

/** One defect, over all the pushes. `id` and `severity` are those that it was last listed with. */
const FindingEntry = Finding.pick({ id: true, source: true, severity: true }).extend({
  fate: z.enum(FATES),
  /** When it was first shown. */
  at: z.string(),
  /** The head at which it was last listed, which its lines refer to. */
  commit: z.string(),
  /** Its thread on the forge, or else its code. */
  url: z.string().optional(),
  /** The head at which it stopped being reported. */
  endedAt: z.string().optional(),
  /** While it stands: hashes of the change and of the settings under which it was last found to be there. */
  basis: z.object({ change: z.string(), settings: z.string() }).optional(),
  /** The change is no longer that one, and no review has looked for it since. */
  isUnchecked: z.literal(true).optional(),
  /** The policy has let Reeve post nothing for as long as it has been listed. */
  isUnseen: z.literal(true).optional(),
  /** Kept here only once the record's `decided` no longer lists it. */
  finding: Finding.optional(),
  /** Likewise. */
  reproduction: Reproduction.optional(),
});
export type FindingEntry = z.infer<typeof FindingEntry>;

/** Every finding that was shown, or in `shadow` mode would have been. No decision reads it. */
export const FindingHistory = z.object({
  /** Oldest first. */
  entries: z.array(FindingEntry),
  /** How many of the oldest did not fit. */
  unlisted: z.number().optional(),
  /** Reeve had reviewed the pull request before it kept a history, so what was settled by then is missing. */
  isPartial: z.literal(true).optional(),
});
export type FindingHistory = z.infer<typeof FindingHistory>;
