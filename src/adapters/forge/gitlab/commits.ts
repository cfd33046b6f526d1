import { z } from "zod";
import { type PlannedEdit, planEdits } from "../edit-plan.ts";
import { mayBeBranch } from "../names.ts";
import { type CommitOutcome, type CommitRequest, MOST_PULL_COMMITS } from "../port.ts";
import { refused } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import { Objects } from "./objects.ts";
import { faultOf, lacksScope, parseReply, type Reply, refusalIn } from "./replies.ts";
import { CommitReply } from "./schemas.ts";

export const WRITE_CURE =
  "Make Reeve's account a Maintainer, and exempt its branches from protection and push rules.";

const Tip = z.object({ commit: CommitReply });
const Listed = CommitReply.pick({ id: true, message: true });

export async function readTip(client: Client, branch: string) {
  const tip = mayBeBranch(branch) ? (await client.find(branchPath(branch), Tip))?.commit : undefined;
  return tip && { commit: tip.id, parents: tip.parent_ids, message: tip.message };
}

export async function commitsOfPull(client: Client, number: number) {
  const commits = await client.list(`merge_requests/${number}/commits`, Listed, MOST_PULL_COMMITS);
  return commits.map(({ id, message }) => ({ commit: id, message }));
}

export async function commitTo(
  client: Client,
  request: CommitRequest,
  cure = WRITE_CURE,
): Promise<CommitOutcome> {
  const { branch, parent, isNew, message, edits } = request;
  const objects = new Objects(client);
  const plan = await planEdits(edits, (path) => objects.anythingAt(parent, path));
  if (!Array.isArray(plan)) return plan;

  // This read is the only guard for a branch that exists, so nothing comes between it and the write.
  const before = (await readTip(client, branch))?.commit;
  if (before === undefined ? !isNew : before !== parent) return { result: "moved" };
  const body = {
    branch,
    commit_message: message,
    stats: false,
    // With a start, GitLab refuses a branch that has appeared meanwhile.
    ...(before === undefined && { start_sha: parent }),
    actions: plan.map((edit) => actionOf(edit, before)),
  };
  const reply = await client.send({ method: "POST", path: "repository/commits", body });
  if (reply.ok) {
    const { id, parent_ids } = parseReply(reply, CommitReply);
    return parent_ids[0] === parent ? { result: "pushed", commit: id } : { result: "moved" };
  }
  // A fault is thrown first: after one, the commit that moved the branch may be this one.
  const refusal = refused(explainRefusal(reply, "the commit", cure));
  return (await readTip(client, branch))?.commit === before ? refusal : { result: "moved" };
}

/** Given a commit, GitLab refuses to write over a file that has changed since. An update keeps the mode. */
function actionOf({ path, text, before }: PlannedEdit, tip: string | undefined) {
  const file = { file_path: path, ...(before && tip && { last_commit_id: tip }) };
  if (text === null) return { action: "delete", ...file };
  const content = Buffer.from(text).toString("base64");
  return { action: before ? "update" : "create", ...file, content, encoding: "base64" };
}

/** Throws a reply that is a fault. */
export function explainRefusal(reply: Reply, what: string, cure: string): string {
  if (lacksScope(reply)) return faultOf(reply).message;
  return `GitLab refused ${what}: ${refusalIn(reply, { orNotFound: true })}. ${cure}`;
}
