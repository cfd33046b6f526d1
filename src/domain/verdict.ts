import type { Category } from "./change.ts";
import type { Finding } from "./finding.ts";
import type { Proof } from "./proof.ts";
import type { ModelReview } from "./review.ts";

export const DECISIONS = ["approve", "request-changes", "close", "needs-human"] as const;
export type Decision = (typeof DECISIONS)[number];

/** What became of the findings that were open before the code last changed. `stillOpen` holds ids. */
export type Progress = { fixed: Finding[]; stillOpen: string[] };

export type Verdict = {
  decision: Decision;
  /** One plain sentence. It may quote a model or a provider, so escape it wherever it is shown. */
  reason: string;
  category: Category;
  /** Every changed file was read by the model, or needs no reader. */
  complete: boolean;
  /** The rules' and the model's, worst first. */
  findings: Finding[];
  progress: Progress;
  /** Null when no model was asked. */
  review: ModelReview | null;
  /** Added once all the rest is decided, if the operator has switched it on. */
  proof?: Proof;
};
