import { addressOfRemote } from "../../../adapters/forge/address.ts";
import { forgeFromEnv, sitesOf } from "../../../adapters/forge/from-env.ts";
import type { Remote } from "../../../adapters/forge/git/remotes.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { SCHEDULED_JOB } from "../../../domain/own-job.ts";
import { describeFault } from "../../faults.ts";
import type { Host } from "../../host.ts";
import { progress } from "../../output.ts";
import { hasCiFiles, readWorkflows } from "../workflows.ts";
import { WorkingTree } from "../working-tree.ts";
import { inherit } from "./predecessors.ts";
import { readableIn } from "./readable.ts";

/** What can be learnt about a repository without asking anyone. */
export type Survey = Awaited<ReturnType<typeof survey>>;

export async function survey(host: Host, options: { forge?: Forge["dialect"]; offline?: boolean }) {
  const { tree, checkout } = await WorkingTree.around(host.cwd);
  if (!checkout) progress(host, "Warning: this folder is not in a git repository.");
  const remotes = (await checkout?.remotes()) ?? [];
  const [address] = remotes.flatMap((remote) => addressOfRemote(remote, sitesOf(host.env)) ?? []);
  const byRemote = (["github", "gitea", "gitlab"] as const).find((kind) => kind === address?.site.kind);
  const forge = options.forge ?? byRemote ?? (await guessForge(host, tree, remotes[0]));
  const readable = readableIn(tree, (fault) => progress(host, `Warning: ${fault}`));
  const workflows = await readWorkflows(readable, forge);
  let opened: Promise<Forge> | undefined;
  const open = address && !options.offline ? () => (opened ??= forgeFromEnv(address, host.env)) : undefined;
  const askVariable = asking(host, open);
  const askState = asking(host, open);
  // Only someone whose workflows use an earlier tool's variable loses anything if it is not read.
  const isUsed = (name: string) => workflows.some(({ variables }) => variables.includes(name));
  const variable = async (name: string) =>
    host.env[name]?.trim() ||
    askVariable(
      ({ history }) => history?.variable(name),
      isUsed(name) && `a workflow uses the Actions variable ${name}, which could not be read`,
    );
  return {
    tree,
    forge,
    /** Undefined where no remote is on a forge that Reeve is set up for. */
    address,
    workflows,
    /** The text of `.gitlab-ci.yml`. */
    pipeline: await tree.text(SCHEDULED_JOB.pipelinePath),
    hasCi: await hasCiFiles(tree, workflows),
    /** Whether the git ref is known to exist, and so to have a key. */
    hasState: async () =>
      (await askState(
        ({ stateRef }) => stateRef?.tip(),
        "Reeve could not check whether it has run here before",
      )) !== undefined,
    inherited: await inherit(tree, workflows, variable),
  };
}

async function guessForge(
  host: Host,
  tree: WorkingTree,
  remote: Remote | undefined,
): Promise<Forge["dialect"]> {
  if (/github|\.ghe\.com$/.test(remote?.host ?? "")) return "github";
  // Over HTTP, a longer path may only show that the forge is served under one.
  const hasSubgroup = remote?.isSsh && remote.path.split("/").length > 2;
  if (hasSubgroup || /gitlab/.test(remote?.host ?? "")) return "gitlab";
  const names = await tree.list("");
  const hasFolder = names.some((name) => [".gitea", ".forgejo"].includes(name));
  const isGitea = /gitea|forgejo|^codeberg\.org$/.test(remote?.host ?? "") || host.env.GITEA_URL || hasFolder;
  if (isGitea) return "gitea";
  if (host.env.GITLAB_URL || names.some((name) => [".gitlab", SCHEDULED_JOB.pipelinePath].includes(name)))
    return "gitlab";
  if (remote)
    progress(
      host,
      `Warning: taking ${remote.host} for GitHub. If it is Gitea or Forgejo, add --forge gitea, and for GitLab --forge gitlab.`,
    );
  return "github";
}

/** Asks the forge for one kind of thing. Set-up needs no forge, so the first fault only ends that asking. */
function asking(host: Host, open: (() => Promise<Forge>) | undefined) {
  let fault: string | undefined;
  return async <T>(read: (forge: Forge) => Promise<T> | undefined, warning: string | false) => {
    try {
      if (open && !fault) return await read(await open());
    } catch (error) {
      fault = await describeFault(host, error);
    }
    if (fault && warning) progress(host, `Warning: ${warning}. ${fault}`);
    return undefined;
  };
}
