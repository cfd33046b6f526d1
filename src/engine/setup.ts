import type { Forge } from "../adapters/forge/port.ts";
import type { Guidance } from "../domain/change.ts";
import type { UsageError } from "../domain/errors.ts";
import type { IssueGuidance } from "../domain/issue.ts";
import type { Policy } from "../policy/schema.ts";

/** What the default branch says, at one commit. */
export type Setup = {
  commit: string;
  policy: Policy;
  guidance: Guidance;
  codeOwners?: { text: string; dialect: Forge["dialect"] };
  /** Set when the policy file is broken. `policy` then lets Reeve do nothing but say so. */
  fault?: UsageError;
  /** Read when it is first needed. */
  issueGuidance(): Promise<IssueGuidance>;
  /** Changes with whatever could change the model's review. */
  reviewId: string;
  /** Changes with whatever could change what plain code makes of a change. */
  inspectionId: string;
};
