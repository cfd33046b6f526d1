import type { Inspection } from "../../../adapters/forge/inspection.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { slugOf } from "../../../domain/pull.ts";
import { may } from "../../../policy/abilities.ts";
import type { Host } from "../../host.ts";
import { howToStartCi, OR_MERGE_STALE, STARTS_NO_CI } from "../job-token.ts";
import type { Notes } from "./checklist.ts";
import type { MergeFacts } from "./merging.ts";

/**
 * Says where a merge takes a branch update or the merge queue, which Reeve leaves alone on a job's own token.
 * Resolves to whether the token lets any target take a merge, or to undefined if that is not known.
 */
export async function checkJobToken(
  notes: Notes,
  { env }: Host,
  forge: Forge,
  { actions }: Inspection,
  { policy, workflows, targets }: MergeFacts,
): Promise<boolean | undefined> {
  const isInJob =
    env.GITHUB_ACTIONS === "true" &&
    env.GITHUB_REPOSITORY?.toLowerCase() === slugOf(forge.repository).toLowerCase();
  // Outside the job, the token at hand says nothing of the workflow's.
  const hosted = workflows.jobs.find(({ credential }) => credential === "job" || credential === "unknown");
  const credential = forge.startsCi ? !isInJob && hosted?.credential : "job";
  if (!actions || !credential || !may(policy, "merge")) return true;

  const isSure = credential === "job";
  const cause = isSure
    ? STARTS_NO_CI
    : `This token may not list the workflow's secrets, so it may be on the job's own token. ${STARTS_NO_CI}`;
  const cure = `${isSure ? "" : "An admin's token can tell. "}${howToStartCi(hosted?.job)}`;
  const { upToDate, updateBranch, noCi } = policy.merge;
  const mustRetest = upToDate && !(noCi && !workflows.hasCiFiles);
  const [queued, strict, retested]: [string[], string[], string[]] = [[], [], []];
  for (const { branch } of targets) {
    const rules = await actions.mergeRules(branch);
    if (rules.hasQueue) queued.push(branch);
    else if (updateBranch && rules.mustBeUpToDate) strict.push(branch);
    else if (updateBranch && mustRetest) retested.push(branch);
  }

  if (queued.length > 0) {
    const message = `${cause}, so Reeve cannot use the merge queue of ${queued.join(", ")}, and merges nothing there.`;
    notes[isSure ? "fault" : "warning"](message, cure);
  }
  const behind = (branches: string[]) =>
    `${cause}, so Reeve updates no branch with it, and a pull request that falls behind ${branches.join(", ")} waits for its author.`;
  if (strict.length > 0) notes.warning(`${behind(strict)} Branch protection requires the update.`, cure);
  if (retested.length > 0) notes.warning(behind(retested), `${cure} ${OR_MERGE_STALE}`);
  if (isSure && queued.length > 0 && queued.length === targets.length) return false;
  return queued.length === 0 || queued.length < targets.length || undefined;
}
