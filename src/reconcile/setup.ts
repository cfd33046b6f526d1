import type { Guidance } from "../domain/change.ts";
import { digest } from "../domain/digest.ts";
import { UsageError } from "../domain/errors.ts";
import type { IssueGuidance } from "../domain/issue.ts";
import { withAdditions } from "../policy/environment.ts";
import { RepositoryFiles } from "../policy/load.ts";
import { DEFAULT_POLICY, type Policy } from "../policy/schema.ts";
import { PROMPT_VERSION } from "../review/model/prompt.ts";
import { VERSION } from "../version.ts";
import { repositoryRecord } from "./repository-record.ts";
import type { Wiring } from "./steward.ts";

/** What the default branch says, at one commit. */
export type Setup = {
  commit: string;
  policy: Policy;
  guidance: Guidance;
  /** Read when it is first needed. */
  issueGuidance(): Promise<IssueGuidance>;
  /** Set when the policy file is broken. `policy` then lets Reeve do nothing but say so. */
  fault: UsageError | undefined;
  /** Changes with whatever could change the model's review. */
  reviewId: string;
  /** Changes with whatever could change the category, the labels or the rules' findings. */
  inspectionId: string;
};

const NO_GUIDANCE: Guidance = { scope: undefined, instructions: [], pullTemplate: undefined };

export async function loadSetup(wiring: Wiring, previous?: Setup): Promise<Setup> {
  const tree = await wiring.forge.files.defaultBranch();
  if (tree.commit === previous?.commit) return previous;
  const files = new RepositoryFiles(tree);
  const written = wiring.policyOverride ?? (await files.policy().catch(keepUsageError));
  if (written instanceof UsageError) {
    const { voice } = (await repositoryRecord(wiring).load()).value;
    const silenced: Policy = { ...DEFAULT_POLICY, mode: "shadow", abilities: voice };
    return setupOf(tree.commit, files, silenced, NO_GUIDANCE, written);
  }
  const policy = withAdditions(
    { ...written, abilities: wiring.abilities ?? written.abilities },
    wiring.additions,
  );
  return setupOf(tree.commit, files, policy, await files.guidance(policy), undefined);
}

function keepUsageError(error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  throw error;
}

function setupOf(
  commit: string,
  files: RepositoryFiles,
  policy: Policy,
  guidance: Guidance,
  fault: UsageError | undefined,
): Setup {
  return {
    commit,
    policy,
    guidance,
    issueGuidance: () => files.issueGuidance(),
    fault,
    reviewId: digest([PROMPT_VERSION, policy.review, guidance.scope, guidance.instructions]),
    inspectionId: digest([VERSION, policy.rules, policy.labels, policy.review, guidance.pullTemplate]),
  };
}
