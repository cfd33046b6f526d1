import type { Access, Inspection } from "../../../adapters/forge/inspection.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { hasLabel, splitLabelList } from "../../../domain/labels.ts";
import { isVerdictName, VERDICT_CHECK } from "../../../domain/own.ts";
import { may } from "../../../policy/abilities.ts";
import { allowsBranch } from "../../../policy/branches.ts";
import type { Policy } from "../../../policy/schema.ts";
import { count } from "../../../text/words.ts";
import { idleBranchGlobs } from "../idle-globs.ts";
import type { Chart } from "./note.ts";
import type { Circumstances } from "./prospects.ts";

/** Each costs requests, and `**` may allow thousands of topic branches. */
const MAX_TARGETS = 10;

export async function checkToken(chart: Chart, forge: Forge, inspection: Inspection): Promise<Access> {
  const access = await inspection.access();
  const { owner, name } = forge.repository;
  if (access.lacks.length === 0) chart.ok("token", `Acts as ${forge.self.login} on ${owner}/${name}.`);
  for (const { problem, cure } of access.lacks) chart.add("fault", "token", problem, cure);
  for (const { problem, cure } of access.untold) chart.add("warning", "token", problem, cure);
  return access;
}

export async function checkLabels(chart: Chart, forge: Forge, { issues }: Policy): Promise<void> {
  const names = (await forge.labels.list()).map(({ name }) => name);
  const { wanted, excepted } = splitLabelList(issues.enabled ? issues.onlyLabels : []);
  const missing = [...wanted, ...excepted].filter((name) => !hasLabel(names, name));
  if (missing.length === 0) {
    return chart.ok(
      "labels",
      `The repository has ${count(names.length, "label")}. Reeve makes its own as it needs them.`,
    );
  }
  const isDead = wanted.length > 0 && wanted.every((name) => missing.includes(name));
  chart.add(
    isDead ? "fault" : "warning",
    "labels",
    `\`issues.onlyLabels\` names what is no label here: ${missing.join(", ")}.${isDead ? " No issue is taken up." : ""}`,
    "Create the labels, or correct their names.",
  );
}

export async function checkPause(chart: Chart, forge: Forge): Promise<boolean> {
  const isPaused = await forge.pause.isOn();
  const { owner, name } = forge.repository;
  if (isPaused)
    chart.add(
      "fault",
      "pause",
      "Reeve is paused, and writes nothing.",
      `Run \`reeve resume ${owner}/${name}\`.`,
    );
  else chart.ok("pause", "Reeve is not paused.");
  return isPaused;
}

/** Looks at the default branch and at those that Reeve may merge into, and gives the latter. */
export async function checkProtection(
  chart: Chart,
  { repository: { defaultBranch } }: Forge,
  inspection: Inspection,
  policy: Policy,
): Promise<Circumstances["targets"]> {
  const branches = await inspection.branches();
  for (const { problem, cure } of idleBranchGlobs(policy, branches))
    chart.add("warning", "policy", problem, cure);
  const allowed = branches.filter((branch) => allowsBranch(policy, branch));
  const named = allowed.filter((branch) => policy.merge.branches.includes(branch));
  const targets: Circumstances["targets"] = [];
  for (const branch of [...new Set([defaultBranch, ...named, ...allowed])].slice(0, MAX_TARGETS)) {
    const { checks, approvals } = await inspection.demands(branch);
    if (allowed.includes(branch)) targets.push({ branch, checks, approvals });
    if (branch !== defaultBranch && !named.includes(branch)) continue;

    if (approvals === undefined) {
      const message = `Only an admin can read how many approvals ${branch} requires.`;
      chart.add("warning", "protection", message, "Run this once with an admin's token.");
    }
    if (!checks.some(({ name }) => isVerdictName(name))) {
      const message = `${branch} does not require "${VERDICT_CHECK}", so a person can merge against it.`;
      chart.add("warning", "protection", message, `To require it, run \`reeve protect --branch ${branch}\`.`);
    } else if (may(policy, "check")) chart.ok("protection", `${branch} requires "${VERDICT_CHECK}".`);
    else {
      const message = `${branch} requires "${VERDICT_CHECK}", which Reeve may not publish, so nobody can merge.`;
      chart.add("fault", "protection", message, "Set `abilities.check: true`, or stop requiring the check.");
    }
  }
  return targets;
}
