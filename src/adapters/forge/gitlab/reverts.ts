import type { Check, PullRequest } from "../../../domain/pull.ts";
import { revertBranch } from "../../../domain/revert-branch.ts";
import { firstParentLine } from "../first-parents.ts";
import type { RevertOutcome, RevertRequest, Reverts } from "../port.ts";
import { refused } from "../refusals.ts";
import { hasGit, inScratchClone, NO_GIT, type Remote } from "../scratch-clone.ts";
import type { Client } from "./client.ts";
import { commitsOfPull, readTip, WRITE_CURE } from "./commits.ts";
import { treeOf } from "./own-branches.ts";
import { PAGE_SIZE } from "./paging.ts";
import { gitlabProposals } from "./proposals.ts";
import { newestFrom } from "./pulls.ts";
import { CommitReply } from "./schemas.ts";

const Listed = CommitReply.transform(({ id, parent_ids, message, committed_date }) => ({
  id,
  parents: parent_ids,
  message,
  committedAt: committed_date,
}));

export function gitlabReverts(client: Client, remote: Remote): Reverts {
  return {
    line: firstParentLine((from) =>
      client.list(
        `repository/commits?ref_name=${encodeURIComponent(from)}&first_parent=true`,
        Listed,
        PAGE_SIZE,
      ),
    ),
    messages: async (number) => (await commitsOfPull(client, number)).map(({ message }) => message),
    async rerun(_commit, checks) {
      const asked: Check[] = [];
      for (const check of checks) if (await retry(client, check)) asked.push(check);
      return asked;
    },
    find: async ({ number }) => (await revertsOf(client, number)).at(-1),
    open: (request) => open(client, remote, request),
  };
}

/** Only the address of a job or a pipeline is GitLab's own. A status can link to anything, such as an old deployment. */
async function retry(client: Client, { kind, url = "" }: Check): Promise<boolean> {
  const [, path] = /\/-\/((?:jobs|pipelines)\/\d+)$/.exec(url) ?? [];
  if (kind !== "run" || url !== `${client.webUrl}/-/${path}`) return false;
  return (await client.send({ method: "POST", path: `${path}/retry` })).ok;
}

/** One for each attempt, oldest first. An attempt's branch is named only once the one before has been proposed. */
async function revertsOf(client: Client, number: number): Promise<PullRequest[]> {
  const found: PullRequest[] = [];
  for (;;) {
    const next = await newestFrom(client, revertBranch(number, found.length + 1), "all");
    if (!next) return found;
    found.push(next);
  }
}

async function open(client: Client, remote: Remote, request: RevertRequest): Promise<RevertOutcome> {
  const { pull, commit, title, body } = request;
  const branch = revertBranch(pull.number, (await revertsOf(client, pull.number)).length + 1);
  const undoes = `This reverts commit ${commit}.`;
  // An earlier try may have got as far as the branch.
  const made = await readTip(client, branch);
  if (made && !made.message.includes(undoes))
    return refused(`The branch ${branch} holds something else. Delete it, and ask again.`);
  const message = `${title}\n\n${undoes}`;
  const failure = made ? undefined : await makeBranch(client, remote, request, { branch, message });
  if (failure) return failure;
  const opened = await gitlabProposals(client).open({ branch, base: pull.base, title, body });
  return opened.done ? { result: "opened" } : refused(opened.refusal);
}

/** GitLab's API undoes one commit at a time, on a branch that exists, so a conflict or a crash would leave half a revert. */
async function makeBranch(
  client: Client,
  remote: Remote,
  { pull, before, commit }: RevertRequest,
  { branch, message }: { branch: string; message: string },
): Promise<RevertOutcome | undefined> {
  const tip = (await readTip(client, pull.base))?.commit;
  if (!tip) return refused(`The branch ${pull.base} is gone.`);
  if (!(await hasGit(remote.env))) return refused(NO_GIT);
  return inScratchClone(remote, [tip, commit], async (clone) => {
    const childLike = (one: string) =>
      clone.commit({ tree: `${one}^{tree}`, parents: [commit], message: "Work out a revert" });
    const tree = await clone.merge(await childLike(tip), await childLike(before));
    if (tree === undefined) {
      const own = await clone.changedPaths(before, commit);
      const since = new Set(await clone.changedPaths(commit, tip));
      const paths = own.filter((path) => since.has(path));
      return { result: "conflict", paths: paths.length > 0 ? paths : own };
    }
    if (tree === (await treeOf(client, tip))) return { result: "undone" };
    const complaint = await clone.createBranch(branch, await clone.commit({ tree, parents: [tip], message }));
    if (complaint === undefined || (await readTip(client, branch))?.message === message) return undefined;
    return refused(`GitLab refused the revert: ${complaint}. ${WRITE_CURE}`);
  });
}
