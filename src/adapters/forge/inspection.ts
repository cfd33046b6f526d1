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
};

/** `approvals` is undefined where a rule may ask for some, and cannot be read. */
export type BranchRequirements = {
  checks: RequiredCheck[];
  approvals: number | undefined;
  /** A pull request has to hold the tip. */
  isStrict?: boolean;
};

/** What a repository's settings allow, found by reading alone. */
export interface Inspection {
  access(): Promise<Access>;
  branches(): Promise<string[]>;
  /** What its protection asks of a pull request. */
  requirements(branch: string): Promise<BranchRequirements>;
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
