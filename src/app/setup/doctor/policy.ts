import type { Forge } from "../../../adapters/forge/port.ts";
import { additionsFrom, withAdditions } from "../../../policy/environment.ts";
import { RepositoryFiles } from "../../../policy/load.ts";
import { DEFAULT_POLICY, type Policy } from "../../../policy/schema.ts";
import type { Host } from "../../host.ts";
import { pathsIn, unusedGlobs } from "../unused-globs.ts";
import { WorkingTree } from "../working-tree.ts";
import type { Notes } from "./checklist.ts";
import { checkCodeOwners } from "./code-owners.ts";

/** The policy in force. With no forge to ask, the working tree's stands in for it. */
export async function checkPolicy(
  notes: Notes,
  host: Host,
  forge: Forge | undefined,
  override: Policy | undefined,
): Promise<Policy> {
  const additions = additionsFrom(host.env);
  const tree = async () => (forge ? forge.files.defaultBranch() : (await WorkingTree.around(host.cwd)).tree);
  const policy = override ?? (await new RepositoryFiles(await tree()).policy());
  const where = forge ? `on ${forge.repository.defaultBranch}` : "in the working tree";
  if (policy === DEFAULT_POLICY) {
    const cure = "Run `reeve init`, and push what it writes to the default branch.";
    notes.warning(`There is no policy ${where}, so the defaults hold.`, cure);
  } else notes.ok(`The policy ${override ? "given" : where} is valid. The mode is ${policy.mode}.`);
  return withAdditions(policy, additions);
}

/** Holds the policy's globs and CODEOWNERS against the files that there are. */
export async function checkFiles(
  notes: Notes,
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
  for (const { problem, cure } of unusedGlobs(policy, paths)) notes.warning(problem, cure);
  if (forge && tree && policy.merge.codeOwners) await checkCodeOwners(notes, forge.dialect, tree, paths);
}
