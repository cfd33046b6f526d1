import { ServiceError } from "../../../domain/errors.ts";
import { type PlannedEdit, planEdits } from "../edit-plan.ts";
import { mayBeBranch } from "../names.ts";
import type { CommitOutcome, CommitRequest } from "../port.ts";
import { type Cures, cureFor, refused } from "../refusals.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { type GitHubError, onStatus } from "./failure.ts";
import { createObject, GIT, moveRef, readCommit, readRef } from "./git-data.ts";

export const CONTENTS_CURE =
  "Give the token or App write access to Contents (in a workflow, `contents: write`).";
const CURES: Cures = [
  [/workflows?`? (permission|scope)/i, "Give the token or App the workflow permission."],
  [/protected|rule/i, "Exempt Reeve's branches from that rule."],
  [/not accessible|permission|not found/i, CONTENTS_CURE],
];

export const headOf = async (client: Client, branch: string) =>
  mayBeBranch(branch) ? readRef(client, `refs/heads/${branch}`) : undefined;

export async function readTip(client: Client, branch: string) {
  const commit = await headOf(client, branch);
  if (!commit) return undefined;
  const { parents, message } = await readCommit(client, commit);
  return { commit, parents, message: message.trimEnd() };
}

/** `repository` is its id in GraphQL. */
export async function commitTo(
  client: Client,
  repository: string,
  request: CommitRequest,
): Promise<CommitOutcome> {
  const { branch, parent, isNew, edits } = request;
  const before = await headOf(client, branch);
  if (before === undefined ? !isNew : before !== parent) return { result: "moved" };
  const tree = new CommitTree(client, parent);
  const plan = await planEdits(edits, (path) => tree.anythingAt(path));
  if (!Array.isArray(plan)) return plan;

  const push = async (): Promise<CommitOutcome> => {
    const commit = await createCommit(client, request, plan);
    const ref = `refs/heads/${branch}`;
    const complaint = before
      ? (await moveRef(client, { repository, ref, before, after: commit, force: false }))?.message
      : await createRef(client, ref, commit);
    // A lost race is told from a refusal by the facts: GitHub's words for it are those of any fault.
    const now = complaint === undefined ? commit : await headOf(client, branch);
    if (complaint === undefined || now === commit) return { result: "pushed", commit };
    if (now !== before || /already exists/i.test(complaint)) return { result: "moved" };
    if (!before || cureFor(complaint, CURES)) return refusalOf(complaint);
    throw new ServiceError({ message: `GitHub did not move ${branch}: ${complaint}`, transient: true });
  };
  return push().catch(onStatus([403, 404, 409, 422], ({ said }) => refusalOf(said)));
}

/** With no author named, it is by the token's account, and GitHub signs it for an App. */
export async function createCommit(
  client: Client,
  { parent, message }: Pick<CommitRequest, "parent" | "message">,
  plan: PlannedEdit[],
) {
  const entries = plan.map(({ path, text, before }) => ({
    path,
    mode: before?.mode ?? "100644",
    type: "blob",
    ...(text === null ? { sha: null } : { content: text }),
  }));
  const base = (await readCommit(client, parent)).tree.sha;
  const tree = await createObject(client, "trees", { base_tree: base, tree: entries });
  return createObject(client, "commits", { message, tree, parents: [parent] });
}

/** Gives GitHub's complaint, if it has one. */
export function createRef(client: Client, ref: string, sha: string): Promise<string | undefined> {
  return client.write(`POST ${GIT}/refs`, { ref, sha }).then(
    () => undefined,
    onStatus([422], ({ said }: GitHubError) => said),
  );
}

export function refusalOf(said: string) {
  const cure =
    cureFor(said, CURES) ?? "Check the repository's rules, and that no other branch's name is in the way.";
  return refused(`GitHub refused the commit: ${said.replace(/[.\s]+$/, "")}. ${cure}`);
}
