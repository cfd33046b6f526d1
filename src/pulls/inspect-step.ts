import type { Change } from "../domain/change.ts";
import type { Finding } from "../domain/finding.ts";
import { isOnlyProse } from "../domain/prose.ts";
import { comesFrom } from "../domain/pull.ts";
import type { Result } from "../engine/loop.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { classify } from "../review/classify.ts";
import { routineBump } from "../review/dependencies/bump.ts";
import { labelsFor } from "../review/labels.ts";
import { relocated } from "../review/model/review.ts";
import { codeId, patchId } from "../review/patch-id.ts";
import { runRules } from "../review/rules/run.ts";
import { digest } from "../text/digest.ts";
import { count } from "../text/words.ts";
import { updatedFrom } from "./carry-over.ts";
import { COMMANDS } from "./commands/list.ts";
import type { PullFacts } from "./facts.ts";
import { absentPaths } from "./findings/history.ts";
import { keptRuleFindings } from "./kept-findings.ts";
import { measure } from "./measures.ts";
import { ownKeysOn, withOwnCommits } from "./own-commits.ts";
import { type CommandEntry, type Inspection, isSameSubject, type PullRecord, subjectOf } from "./record.ts";
import { isDependencyBot } from "./routine-bump.ts";

export type Tools = Wiring & { change: () => Promise<Change> };

/** All that plain code can make of the change: its category, its labels and the rules' findings. */
export async function inspect({ pull, setup, record }: PullFacts, tools: Tools): Promise<Result<PullRecord>> {
  const change = await tools.change();
  const { policy, guidance } = setup;
  const [category, code] = [classify(change), codeId(change.diff)];
  const findings = keptRuleFindings(await runRules({ change, guidance, policy, mask: tools.mask }));
  // Only people with write access can add commits to a branch of the repository itself.
  const isBotsOwn = isDependencyBot({ pull }, policy) && comesFrom(pull, tools.forge.repository);
  const bump = isBotsOwn ? await routineBump(change) : undefined;
  const patch = patchId(change.diff);
  const carried = await updatedFrom(record, pull, { patch, code }, tools.forge);
  const ownKeys = await ownKeysOn({ pull, setup, record }, tools.forge);
  const changed = new Set(change.diff.files.map(({ path }) => path));
  const absent = change.diff.truncated === undefined ? absentPaths(record, changed) : [];
  const inspection: Inspection = {
    subject: subjectOf(pull),
    setupId: setup.inspectionId,
    baseCommit: pull.baseCommit,
    patch,
    code,
    category,
    labels: labelsFor(category, change.diff, policy.labels),
    findings,
    measures: await measure(change, setup),
    isOnlyProse: isOnlyProse(change.diff),
    ...(carried.length > 0 && { updatedFrom: carried }),
    routineBump: bump?.isRoutine ? await tools.mask(bump.summary) : undefined,
    ...(absent.length > 0 && { absentPaths: absent }),
    progress: progressSince(record.inspection, code, findings),
  };
  const reason = `Classified as ${category}; ${count(findings.length, "finding")}.${bump && !bump.isRoutine ? ` No routine bump: ${await tools.mask(bump.why)}` : ""}`;
  return {
    update: (latest) => ({
      ...withOwnCommits(latest, ownKeys),
      inspection,
      ...(carried.some((head) => head === latest.contested) && { contested: pull.head }),
      commands: stillCovering(latest, inspection),
      // A rebase moves the lines of a review that still holds. It goes last, for the next push to build on.
      reviews: [
        ...latest.reviews.filter((entry) => entry.code !== code),
        ...latest.reviews
          .filter((entry) => entry.code === code)
          .map((entry) => ({ ...entry, review: relocated(entry.review, change) })),
      ],
    }),
    notes: [{ key: `inspect:${digest(inspection)}`, action: "run the rules", reason, outcome: "done" }],
  };
}

function progressSince(
  earlier: Inspection | undefined,
  code: string,
  findings: Finding[],
): Inspection["progress"] {
  if (!earlier || earlier.code === code) return earlier?.progress ?? { fixed: [], stillOpen: [] };
  const open = new Set(findings.map(({ id }) => id));
  return {
    fixed: earlier.findings.filter(({ id }) => !open.has(id)),
    stillOpen: earlier.findings.map(({ id }) => id).filter((id) => open.has(id)),
  };
}

/** A rewritten target branch changes the code with no push, and so with no new subject. */
function stillCovering(
  { commands, inspection: earlier }: PullRecord,
  { subject, code, baseCommit }: Inspection,
): CommandEntry[] {
  const wasRead = earlier !== undefined && isSameSubject(earlier.subject, subject);
  const why = wasRead ? ", and the change is no longer the same" : " before Reeve had read the change";
  const refusal = `the target branch moved${why}; look again, and repeat it`;
  const isVoid = (command: CommandEntry) =>
    COMMANDS.get(command.name)?.isBound &&
    isSameSubject(command.subject, subject) &&
    (wasRead
      ? earlier.code !== code
      : command.name === "approve" && !command.refusal && (command.baseCommit ?? baseCommit) !== baseCommit);
  return commands.map((command) => (isVoid(command) ? { ...command, refusal } : command));
}
