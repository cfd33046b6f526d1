import { describeFault } from "../../cli/faults.ts";
import type { Host } from "../../cli/host.ts";
import { progress } from "../../cli/output.ts";
import { UsageError } from "../../domain/errors.ts";
import { type Address, addressOfRemote, sitesOf } from "../../forge/address.ts";
import { forgeFromEnv } from "../../forge/from-env.ts";
import type { Remote } from "../../forge/git/remotes.ts";
import type { Forge } from "../../forge/port.ts";
import { hasCiFiles, readWorkflows, type Workflow } from "../workflows.ts";
import { WorkingTree } from "../working-tree.ts";
import { type Inherited, inherit } from "./predecessors.ts";

/** What can be learnt about a repository without asking anyone. */
export type Survey = {
  tree: WorkingTree;
  forge: Forge["kind"];
  /** Undefined where no remote is on a forge that Reeve is set up for. */
  address: Address | undefined;
  workflows: Workflow[];
  hasCi: boolean;
  inherited: Inherited;
};

export async function survey(
  host: Host,
  options: { forge?: Forge["kind"]; offline?: boolean },
): Promise<Survey> {
  const { tree, checkout } = await WorkingTree.around(host.cwd);
  if (!checkout) progress(host, "Warning: this folder is not in a git repository.");
  const remotes = (await checkout?.remotes()) ?? [];
  const [address] = remotes.flatMap((remote) => addressOfRemote(remote, sitesOf(host.env)) ?? []);
  const workflows = await readWorkflows(tree);
  const onForge = variablesOf(host, options.offline ? undefined : address);
  return {
    tree,
    forge: options.forge ?? address?.site.kind ?? (await guessForge(host, tree, remotes[0])),
    address,
    workflows,
    hasCi: await hasCiFiles(tree, workflows),
    inherited: await inherit(tree, workflows, async (name) => host.env[name]?.trim() || onForge(name)),
  };
}

async function guessForge(host: Host, tree: WorkingTree, remote: Remote | undefined): Promise<Forge["kind"]> {
  if (/github|\.ghe\.com$/.test(remote?.host ?? "")) return "github";
  const isGitea =
    /gitea/.test(remote?.host ?? "") || host.env.GITEA_URL || (await tree.list(".gitea")).length > 0;
  if (isGitea) return "gitea";
  if (remote) progress(host, `Warning: taking ${remote.host} for GitHub. If it is Gitea, add --forge gitea.`);
  return "github";
}

/** The repository's Actions variables. Set-up needs no forge, so the first fault only ends the asking. */
function variablesOf(host: Host, address: Address | undefined) {
  let forge: Forge | undefined;
  let isReachable = true;
  return async (name: string): Promise<string | undefined> => {
    if (!address || !isReachable) return undefined;
    try {
      forge ??= await forgeFromEnv(address, host.env);
      return await forge.history.variable(name);
    } catch (error) {
      isReachable = false;
      const why = error instanceof UsageError ? `${error.problem}.` : await describeFault(host, error);
      progress(host, `The repository's Actions variables were not read: ${why}`);
      return undefined;
    }
  };
}
