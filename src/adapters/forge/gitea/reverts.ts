import { z } from "zod";
import type { Check, PullRequest } from "../../../domain/pull.ts";
import { revertBranch } from "../../../domain/revert-branch.ts";
import { firstParentLine, ListedCommit } from "../first-parents.ts";
import { unreadable } from "../http.ts";
import { refused } from "../refusals.ts";
import type { RevertOutcome, RevertRequest, Reverts } from "../reverts-port.ts";
import type { Difference } from "../sources/folders.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { BARE } from "./merge-base.ts";
import { Objects } from "./objects.ts";
import { giteaProposals } from "./proposals.ts";
import { ListedPull, toPull } from "./pull-state.ts";
import { refusalIn } from "./replies.ts";
import { listOf } from "./schemas.ts";
import { undoPatch } from "./undo-patch.ts";

const MOST_COMMITS = 250;
const Runs = z.object({ workflow_runs: listOf(z.object({ id: z.int(), html_url: z.string() })) });

export function giteaReverts(client: Client): Reverts {
  return {
    line: firstParentLine((from) =>
      client.get(
        `commits?sha=${encodeURIComponent(from)}&${BARE}&limit=${client.pageSize}`,
        listOf(ListedCommit),
      ),
    ),
    async messages(number) {
      const commits = await client.list(`pulls/${number}/commits?${BARE}`, ListedCommit, MOST_COMMITS);
      return commits.map(({ message }) => message);
    },
    rerun: (commit, checks) => rerun(client, commit, checks),
    find: async (pull) => (await newestRevert(client, pull))?.pull,
    open: (request) => open(client, request),
  };
}

/** Only for jobs of Gitea Actions. Gitea 1.25 has no such route, and answers as it does to a token that may not. */
async function rerun(client: Client, commit: string, checks: Check[]): Promise<Check[]> {
  if (!checks.some(({ url }) => url?.includes("/actions/runs/"))) return [];
  // A job's address may hold the run's place in the repository, which is not its id.
  const runs = await client.find(`actions/runs?head_sha=${commit}`, Runs).catch(unreadable);
  const asked: Check[] = [];
  for (const { id, html_url } of runs?.workflow_runs ?? []) {
    const place = html_url.replace(/.*(?=\/actions\/runs\/)/, "");
    const jobs = checks.filter(({ url }) => url?.includes(`${place}/`));
    if (jobs.length === 0) continue;
    const reply = await client.send({ method: "POST", path: `actions/runs/${id}/rerun-failed-jobs` });
    if (reply.ok) asked.push(...jobs);
  }
  return asked;
}

/** The newest are listed first, and a revert is newer than what it undoes. */
async function newestRevert(client: Client, { number }: PullRequest) {
  const name = new RegExp(`^${revertBranch(number, 1)}(?:-(\\d{1,6}))?$`);
  for await (const page of client.eachPage("pulls?state=all", listOf(ListedPull))) {
    for (const listed of page) {
      const { head, base } = listed;
      if (listed.number === number) return undefined;
      const match = head.repo?.full_name === base.repo?.full_name && name.exec(head.label);
      if (match) return { pull: await toPull(client, listed), attempt: Number(match[1] ?? 1) };
    }
  }
  return undefined;
}

async function open(client: Client, request: RevertRequest): Promise<RevertOutcome> {
  const { pull, commit, title, body } = request;
  const proposals = giteaProposals(client);
  const branch = revertBranch(pull.number, ((await newestRevert(client, pull))?.attempt ?? 0) + 1);
  const undoes = `This reverts commit ${commit}.`;
  // An earlier try may have got as far as the branch.
  const made = await proposals.tip(branch);
  if (made && !made.message.includes(undoes))
    return refused(`The branch ${branch} holds something else. Delete it, and ask again.`);
  const failure = made ? undefined : await makeBranch(client, request, branch, `${title}\n\n${undoes}`);
  if (failure) return failure;
  const opened = await proposals.open({ branch, base: pull.base, title, body });
  return opened.done ? { result: "opened" } : refused(opened.refusal);
}

const isSame = (one: TreeEntry | undefined, other: TreeEntry | undefined) =>
  one?.sha === other?.sha && one?.mode === other?.mode;

/** The branch and its commit come in one call, so a conflict leaves nothing behind. */
async function makeBranch(
  client: Client,
  { pull, before, commit }: RevertRequest,
  branch: string,
  message: string,
): Promise<RevertOutcome | undefined> {
  const tip = await giteaProposals(client).tip(pull.base);
  if (!tip) return refused(`The branch ${pull.base} is gone.`);
  const objects = new Objects(client);
  const toUndo: [string, Difference][] = [];
  const changedAgain: string[] = [];
  const since = await objects.differences(commit, tip.commit);
  for await (const [path, difference] of objects.eachDifference(before, commit)) {
    const later = since.get(path);
    if (later && isSame(later.after, difference.before)) continue;
    toUndo.push([path, difference]);
    if (later) changedAgain.push(path);
  }
  if (toUndo.length === 0) return { result: "undone" };
  const body = { branch: pull.base, new_branch: branch, message, content: undoPatch(toUndo) };
  const reply = await client.send({ method: "POST", path: "diffpatch", body });
  if (reply.ok || (await giteaProposals(client).tip(branch))?.message === message) return undefined;
  // Gitea answers a patch that does not apply as it does a fault of its own, and tells only admins why.
  if (reply.status === 500 && since.size > 0) {
    const paths = changedAgain.length > 0 ? changedAgain : inTheWay(toUndo, [...since.keys()]);
    if (paths.length > 0) return { result: "conflict", paths };
  }
  const cure = "Give Reeve's account write access, and exempt its branches from protection.";
  return refused(`Gitea refused the revert: ${refusalIn(reply, { orNotFound: true })}. ${cure}`);
}

/** Where a file is to come back, and a folder has taken its place or a file that of its folder. */
function inTheWay(toUndo: [string, Difference][], later: string[]): string[] {
  const foldersOf = (path: string) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
  const [files, folders] = [new Set(later), new Set(later.flatMap(foldersOf))];
  return toUndo
    .map(([path]) => path)
    .filter((path) => folders.has(path) || foldersOf(path).some((folder) => files.has(folder)));
}
