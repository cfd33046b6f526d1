import type { Access, Inspection } from "../../../adapters/forge/inspection.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { hasLabel, splitLabelList } from "../../../domain/labels.ts";
import { isVerdictName, VERDICT_CHECK } from "../../../domain/own.ts";
import { slugOf } from "../../../domain/pull.ts";
import { may } from "../../../policy/abilities.ts";
import { allowsBranch } from "../../../policy/branches.ts";
import type { Policy } from "../../../policy/schema.ts";
import { count } from "../../../text/words.ts";
import { unusedBranchGlobs } from "../unused-globs.ts";
import type { Notes } from "./checklist.ts";
import type { MergeFacts } from "./merging.ts";

/** Each costs requests, and `**` may allow thousands of topic branches. */
const MAX_TARGETS = 10;

export async function checkToken(notes: Notes, forge: Forge, inspection: Inspection): Promise<Access> {
  const access = await inspection.access();
  const until = access.expiresOn ? `, until the token expires on ${access.expiresOn}` : "";
  if (access.lacks.length === 0)
    notes.ok(`Acts as ${forge.self.login} on ${slugOf(forge.repository)}${until}.`);
  for (const { problem, cure } of access.lacks) notes.fault(problem, cure);
  for (const { problem, cure } of access.warnings) notes.warning(problem, cure);
  return access;
}

export function checkMethod(
  notes: Notes,
  { insteadOf }: Access,
  { merge: { method = "squash" } }: Policy,
): void {
  const used = insteadOf?.[method] ?? method;
  if (used === method) return;
  const cure = `Change how the repository merges in its settings, or set \`merge.method: ${used}\`.`;
  notes.warning(`The repository's settings turn the method ${method} into ${used}.`, cure);
}

export async function checkLabels(
  notes: Notes,
  forge: Pick<Forge, "labels">,
  { issues }: Policy,
): Promise<void> {
  const names = (await forge.labels.list()).map(({ name }) => name);
  const { wanted, excepted } = splitLabelList(issues.enabled ? issues.onlyLabels : []);
  const missing = [...wanted, ...excepted].filter((name) => !hasLabel(names, name));
  const present = `The repository has ${count(names.length, "label")}.`;
  if (missing.length === 0) return notes.ok(`${present} Reeve makes its own as it needs them.`);
  const isDead = wanted.length > 0 && wanted.every((name) => missing.includes(name));
  notes[isDead ? "fault" : "warning"](
    `\`issues.onlyLabels\` names what is no label here: ${missing.join(", ")}.${isDead ? " No issue is taken up." : ""}`,
    "Create the labels, or correct their names.",
  );
}

export async function checkPause(notes: Notes, forge: Pick<Forge, "pause" | "repository">): Promise<boolean> {
  const isPaused = await forge.pause.isOn();
  if (isPaused)
    notes.fault("Reeve is paused, and writes nothing.", `Run \`reeve resume ${slugOf(forge.repository)}\`.`);
  else notes.ok("Reeve is not paused.");
  return isPaused;
}

/** Looks at the default branch and at those that Reeve may merge into, and gives the latter. */
export async function checkProtection(
  notes: Notes,
  policyNotes: Notes,
  { repository: { defaultBranch } }: Forge,
  inspection: Inspection,
  policy: Policy,
): Promise<MergeFacts["targets"]> {
  const branches = await inspection.branches();
  for (const { problem, cure } of unusedBranchGlobs(policy, branches)) policyNotes.warning(problem, cure);
  const allowed = branches.filter((branch) => allowsBranch(policy, branch));
  const named = allowed.filter((branch) => policy.merge.branches.includes(branch));
  const targets: MergeFacts["targets"] = [];
  for (const branch of [...new Set([defaultBranch, ...named, ...allowed])].slice(0, MAX_TARGETS)) {
    const requirements = await inspection.requirements(branch);
    const { checks, approvals, needsPipeline, isUnprotected } = requirements;
    if (allowed.includes(branch)) targets.push({ branch, ...requirements });
    if (branch !== defaultBranch && !named.includes(branch)) continue;

    if (approvals === undefined) {
      const message = `Only an admin can read how many approvals ${branch} requires.`;
      notes.warning(message, "Run this once with an admin's token.");
    }
    if (isUnprotected) {
      const message = `${branch} is not protected, so whoever may write can push to it with no review.`;
      notes.warning(message, "Protect it in the repository's settings.");
    }
    if (needsPipeline) notes.ok(`${branch} requires a passing pipeline, which "${VERDICT_CHECK}" joins.`);
    else if (!checks.some(({ name }) => isVerdictName(name))) {
      const message = `${branch} does not require "${VERDICT_CHECK}", so a person can merge against it.`;
      notes.warning(message, `To require it, run \`reeve protect --branch ${branch}\`.`);
    } else if (may(policy, "check")) notes.ok(`${branch} requires "${VERDICT_CHECK}".`);
    else {
      const message = `${branch} requires "${VERDICT_CHECK}", which Reeve may not publish, so nobody can merge.`;
      notes.fault(message, "Set `abilities.check: true`, or stop requiring the check.");
    }
  }
  return targets;
}
