import type { Finding } from "../../../domain/finding.ts";
import type { PanelAnswer } from "../panel/ask.ts";

/** A model's finding, until its quote has been checked and the second opinion has ruled. */
export type Claim = {
  finding: Finding;
  from: PanelAnswer;
  /** The places that its reader cites, as `path:first-last`. Null stands for all that it looked up. */
  evidence: string[] | null;
  /** Other wordings of the same defect, for the second opinion alone. */
  seconded: string[];
  /** Why it is dropped, if it is. */
  flaw?: string;
  /** The second opinion found it true, and no reason to stop the merge. It says why. */
  excuse?: string;
  /** The open finding that it says again. */
  repeats?: Finding;
};
