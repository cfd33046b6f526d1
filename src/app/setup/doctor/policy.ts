import type { Forge } from "../../../adapters/forge/port.ts";
import { additionsFrom, withAdditions } from "../../../policy/environment.ts";
import { RepositoryFiles } from "../../../policy/load.ts";
import { DEFAULT_POLICY, type Policy } from "../../../policy/schema.ts";
import type { Host } from "../../host.ts";
import { idleGlobs, pathsIn } from "../idle-globs.ts";
import { WorkingTree } from "../working-tree.ts";
import { checkCodeOwners } from "./code-owners.ts";
import type { Chart } from "./note.ts";

/** The policy in force. With no forge to ask, the working tree's stands in for it. */
export async function checkPolicy(
  chart: Chart,
  host: Host,
  forge: Forge | undefined,
  override: Policy | undefined,
): Promise<Policy> {
  const additions = additionsFrom(host.env);
  const policy = override ?? (await new RepositoryFiles(await treeOf(host, forge)).policy());
  const where = forge ? `on ${forge.repository.defaultBranch}` : "in the working tree";
  if (policy === DEFAULT_POLICY) {
    const cure = "Run `reeve init`, and push what it writes to the default branch.";
    chart.add("warning", "policy", `There is no policy ${where}, so the defaults hold.`, cure);
  } else chart.ok("policy", `The policy ${override ? "given" : where} is valid. The mode is ${policy.mode}.`);
  return withAdditions(policy, additions);
}

/** Holds the policy's globs and CODEOWNERS against the files that there are. */
export async function checkFiles(
  chart: Chart,
  host: Host,
  forge: Forge | undefined,
  policy: Policy,
): Promise<void> {
  const tree = await forge?.files.defaultBranch();
  const sources =
    forge && tree
      ? forge.files.sources(tree.commit)
      : (await WorkingTree.around(host.cwd)).checkout?.sources();
  if (!sources) return;
  const paths = await pathsIn(sources);
  for (const { problem, cure } of idleGlobs(policy, paths)) chart.add("warning", "policy", problem, cure);
  if (forge && tree && policy.merge.codeOwners) await checkCodeOwners(chart, forge.kind, tree, paths);
}

async function treeOf(host: Host, forge: Forge | undefined) {
  return forge ? forge.files.defaultBranch() : (await WorkingTree.around(host.cwd)).tree;
}
