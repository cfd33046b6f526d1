import type { RequiredCheck } from "../../domain/pull.ts";
import type { MergeMethod } from "./port.ts";

export type SetupProblem = { problem: string; cure: string };

export type Access = {
  /** What Reeve needs, and is known not to have. */
  lacks: SetupProblem[];
  /** What the forge would tell only by refusing a write. */
  warnings: SetupProblem[];
  /** Undefined where the forge does not show them to this credential. */
  mergeMethods: MergeMethod[] | undefined;
  /** Where the forge refuses no method, but merges in its own way: what each one comes to. */
  insteadOf?: Partial<Record<MergeMethod, MergeMethod>>;
  /** The day on which the credential stops working. */
  expiresOn?: string;
};

/** `approvals` is undefined where a rule may ask for some, and cannot be read. */
export type BranchRequirements = {
  checks: RequiredCheck[];
  approvals: number | undefined;
  /** A pull request has to hold the tip. */
  isStrict?: boolean;
  hasQueue?: boolean;
  /** Set where only a whole pipeline can be required, and no check by its name. */
  needsPipeline?: boolean;
  /** Whoever may write can push to it. */
  isUnprotected?: boolean;
  /** Reeve's account is known not to be among those who may merge. */
  barsReeve?: boolean;
};

/** What a repository's settings allow, found by reading alone. */
export interface Inspection {
  access(): Promise<Access>;
  branches(): Promise<string[]>;
  /** What its protection asks of a pull request. */
  requirements(branch: string): Promise<BranchRequirements>;
  /** Only where Reeve can run as a job on a pipeline schedule: what that job lacks. */
  scheduledJob?(): Promise<Pick<Access, "lacks" | "warnings">>;
  /** Only where Reeve can run as a job of GitHub Actions. */
  actions?: {
    /** In upper case, for a job in this environment or in none. Undefined if the credential may not list them. */
    secretNames(environment: string | undefined): Promise<Set<string> | undefined>;
    mergeRules(branch: string): Promise<{ hasQueue: boolean; mustBeUpToDate: boolean }>;
  };
}

export const ARCHIVED: SetupProblem = { problem: "The repository is archived.", cure: "Unarchive it." };

export function methodsAllowed(
  switches: Record<MergeMethod, boolean | undefined>,
): MergeMethod[] | undefined {
  const methods = ["squash", "merge", "rebase"] as const;
  if (methods.some((method) => switches[method] === undefined)) return undefined;
  return methods.filter((method) => switches[method]);
}
