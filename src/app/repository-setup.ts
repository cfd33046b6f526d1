import type { Guidance } from "../domain/change.ts";
import { UsageError } from "../domain/errors.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import type { Setup } from "../engine/setup.ts";
import { withAdditions } from "../policy/environment.ts";
import { RepositoryFiles } from "../policy/load.ts";
import { DEFAULT_POLICY } from "../policy/schema.ts";
import { BUILT_IN_SENSITIVE_PATHS } from "../policy/sensitive-paths.ts";
import { codeOwnersPlaces, dialectOf } from "../pulls/gate/code-owners.ts";
import { PROMPT_VERSION } from "../review/model/prompt.ts";
import { digest } from "../text/digest.ts";
import { VERSION } from "../version.ts";

type Written = Pick<Setup, "policy" | "guidance" | "codeOwners" | "fault">;

/** Raise it when plain code would make something else of a change, so that stored inspections are made again. */
const RULES_VERSION = 1;

const NO_GUIDANCE: Guidance = { scope: undefined, instructions: [], pullTemplate: undefined };

export async function loadSetup(wiring: Wiring, previous?: Setup): Promise<Setup> {
  const tree = await wiring.forge.files.defaultBranch();
  if (tree.commit === previous?.commit) return previous;
  const files = new RepositoryFiles(tree);
  const written = await readWritten(files, wiring);
  const { policy, guidance, codeOwners } = written;
  const { inline: _inline, quietSeconds: _quietSeconds, ...review } = policy.review;
  const measuring = [BUILT_IN_SENSITIVE_PATHS, policy.merge.sensitivePaths, policy.dependencies, codeOwners];
  return {
    ...written,
    commit: tree.commit,
    issueGuidance: () => files.issueGuidance(),
    reviewId: digest([PROMPT_VERSION, review, guidance.scope, guidance.instructions, guidance.attributes]),
    inspectionId: digest([
      VERSION,
      RULES_VERSION,
      policy.rules,
      policy.labels,
      review,
      guidance.pullTemplate,
      measuring,
      ...policy.merge.rules,
      ...(guidance.ciFiles ?? []),
    ]),
  };
}

async function readWritten(files: RepositoryFiles, wiring: Wiring): Promise<Written> {
  const parsed = wiring.policyOverride ?? (await files.policy().catch(keepUsageError));
  if (parsed instanceof UsageError) {
    const { voice } = (await repositoryRecord(wiring).load()).value;
    return {
      policy: { ...DEFAULT_POLICY, mode: "shadow", abilities: voice },
      guidance: NO_GUIDANCE,
      fault: parsed,
    };
  }
  const policy = withAdditions(
    { ...parsed, abilities: wiring.abilities ?? parsed.abilities },
    wiring.additions,
  );
  const { dialect } = wiring.forge;
  const owners = await files.first(codeOwnersPlaces(dialect));
  return {
    policy,
    guidance: await files.guidance(policy),
    codeOwners: owners && { text: owners.text, dialect: dialectOf(owners.path, dialect) },
  };
}

function keepUsageError(error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  throw error;
}
