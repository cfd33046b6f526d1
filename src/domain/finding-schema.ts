// Apart from finding.ts, which every command loads, so that `reeve --version` does not load Zod.
import { z } from "zod";
import { SEVERITIES } from "./severity.ts";

export const Finding = z.object({
  /** Survives pushes, moved lines, rebases and rewording, for as long as the code that it is about does. */
  id: z.string(),
  /** Empty when the finding is about the title, the description or the change as a whole. */
  path: z.string(),
  /** In the new file; in the old one for a deleted file; 1 when it is about a whole file. */
  line: z.number(),
  /**
   * Set when it is about code that the change removes: the lines of the old file, in one hunk, and that file's
   * path if it was another. `line` is then only where the gap is, and there is no anchor.
   */
  removed: z.object({ line: z.number(), endLine: z.number(), path: z.string().optional() }).optional(),
  severity: z.enum(SEVERITIES),
  /** `rule:<rule id>` or `model:<aspect>`. */
  source: z.string(),
  /** Plain text with secrets masked. It may quote a stranger, so escape it wherever it is shown. */
  message: z.string(),
  /** The code that it is about, as it stands in the file, with secrets masked. Code has checked that it is there. */
  quote: z.string().optional(),
  /** Set when `line` to `endLine` lie in one hunk, on the new side, so that a line comment can go there. */
  anchor: z.object({ endLine: z.number() }).optional(),
  /** Lines to put in place of `line` to `anchor.endLine`. Only with an anchor. */
  suggestion: z.string().optional(),
  /** Nothing for the author to fix: a maintainer has to look. */
  needsPerson: z.literal(true).optional(),
});
export type Finding = z.infer<typeof Finding>;
