import { isMaintainer } from "../../domain/account.ts";
import { CI_FILES } from "../../domain/ci-files.ts";
import type { Edit } from "../../domain/edit.ts";
import { isVerdictName } from "../../domain/own.ts";
import { AWAITING_APPROVAL, type Check, comesFrom, isFromAuthorsFork } from "../../domain/pull.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import type { Setup } from "../../engine/setup.ts";
import { forbiddenPaths } from "../../policy/forbidden-paths.ts";
import { globMatcher } from "../../text/globs.ts";
import { clip } from "../../text/words.ts";
import type { PullFacts } from "../facts.ts";
import { isLasting } from "../stack.ts";

export type PushFacts = Pick<PullFacts, "pull" | "snapshot" | "isBranchShared" | "authorPermission">;

export function whyNotCommitted({ policy, guidance }: Setup, path: string): string | undefined {
  const why = forbiddenPaths({ settings: policy.fix, steering: policy.review, guidance })(path);
  return why && `Reeve does not commit to \`${clip(path, 200)}\`: ${why}.`;
}

/** Why Reeve leaves the branch alone, whatever its account may do. The forge's driver adds what only it can see. */
export async function whyNoPush(
  repo: RepoContext,
  facts: PushFacts,
  edits: Edit[],
): Promise<string | undefined> {
  const { forge } = repo.wiring;
  const { policy } = repo.setup;
  const { pull } = facts;
  const barred = edits.map(({ path }) => whyNotCommitted(repo.setup, path)).find(Boolean);
  if (barred) return barred;
  if (facts.isBranchShared || isLasting(pull.headBranch, forge.repository, policy))
    return `The branch \`${pull.headBranch}\` serves more than this pull request.`;
  if (!forge.startsCi) return "Reeve runs on a job's own token, and a push with that would start no CI.";
  if (comesFrom(pull, forge.repository)) return undefined;
  // An author's "allow edits" cannot speak for another owner, and Reeve's account may be let in all the same.
  if (pull.headRepository !== null && !isFromAuthorsFork(pull))
    return "Its branch is in a fork that is not its author's own.";
  if (isMaintainer(facts.authorPermission)) return undefined;

  const { files } = (await forge.pulls.change(pull)).diff;
  return whyCiIsNotCleared({
    changed: files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]),
    present: await forge.files.sources(pull.head).paths(),
    checks: facts.snapshot.checks,
    ciFiles: repo.setup.guidance.ciFiles,
  });
}

/** These run for a fork with nobody's approval, so they show none. Gitea ends a job's name with its event. */
const isUngated = ({ name, job }: Check) =>
  job ? job.workflow?.event.toLowerCase() !== "pull_request" : name.endsWith("(pull_request_target)");

/** A run that was turned down ends as cancelled or skipped. */
function hasRun({ state, detail, summary }: Check): boolean {
  if (state === "pending") return /^in.progress$/i.test(detail) || summary === "Has started running";
  return /^(success|failure)$/i.test(detail);
}

/**
 * Gitea, like other CI services, asks for a maintainer's approval by who pushed. So Reeve's push would run a
 * stranger's code unapproved, unless the project's own CI is seen to run that code already.
 */
export function whyCiIsNotCleared(fork: {
  changed: string[];
  present: string[];
  checks: Check[] | undefined;
  ciFiles?: string[];
}): string | undefined {
  const isCiFile = globMatcher([...CI_FILES, ...(fork.ciFiles ?? [])]);
  const risk = "and a push by Reeve could start CI without a maintainer's approval.";
  if (fork.changed.some(isCiFile)) return `It changes CI from a fork, ${risk}`;
  const checks = fork.checks?.filter(({ name }) => !isVerdictName(name));
  const gated = checks?.filter((check) => !isUngated(check)) ?? [];
  const hasCi = gated.length > 0 || fork.present.some(isCiFile);
  const isCleared =
    checks && !checks.some(({ detail }) => detail === AWAITING_APPROVAL) && (!hasCi || gated.some(hasRun));
  return isCleared ? undefined : `CI has not run on this commit from a fork yet, ${risk}`;
}
