import { z } from "zod";
import { type PlannedEdit, planEdits, refused } from "../edit-plan.ts";
import { mayBeBranch } from "../names.ts";
import type { CommitOutcome, CommitRequest } from "../port.ts";
import { branchPath, type Client } from "./client.ts";
import { Objects } from "./objects.ts";
import { complaintOf, faultOf, isRefusal, lacksScope, parseReply, type Reply } from "./replies.ts";
import { BranchReply, listOf } from "./schemas.ts";

const Parents = listOf(z.object({ sha: z.string() })).transform((parents) => parents.map(({ sha }) => sha));
const Commit = z.object({ parents: Parents, commit: z.object({ message: z.string() }) });
const Committed = z.object({ commit: z.object({ sha: z.string(), parents: Parents }) });

async function headOf(client: Client, branch: string): Promise<string | undefined> {
  return mayBeBranch(branch) ? (await client.find(branchPath(branch), BranchReply))?.commit.id : undefined;
}

export async function readTip(client: Client, branch: string) {
  const id = await headOf(client, branch);
  if (!id) return undefined;
  const { parents, commit } = await client.get(
    `git/commits/${id}?stat=false&verification=false&files=false`,
    Commit,
  );
  return { commit: id, parents, message: commit.message.trimEnd() };
}

export async function commitTo(client: Client, request: CommitRequest): Promise<CommitOutcome> {
  const { branch, parent, isNew, message, edits } = request;
  const objects = new Objects(client);
  const plan = await planEdits(edits, (path) => objects.anythingAt(parent, path));
  if (!Array.isArray(plan)) return plan;

  // Gitea commits only on top of a branch, so a new one starts at the parent.
  if (isNew && !(await headOf(client, branch))) {
    const body = { new_branch_name: branch, old_ref_name: parent };
    const created = await client.send({ method: "POST", path: "branches", body });
    if (!created.ok && !(await headOf(client, branch))) return refusalOf(created);
  }
  // This look is the only guard for the branch, so nothing comes between it and the write.
  if ((await headOf(client, branch)) !== parent) return { result: "moved" };
  const body = { branch, message, files: plan.map(operationOf) };
  const reply = await client.send({ method: "POST", path: "contents", body });
  if (reply.ok) {
    const { sha, parents } = parseReply(reply, Committed).commit;
    return parents[0] === parent ? { result: "pushed", commit: sha } : { result: "moved" };
  }
  // After a fault, the commit that moved the branch may be this one.
  const refusal = refusalOf(reply);
  return (await headOf(client, branch)) === parent ? refusal : { result: "moved" };
}

/** Given the blob id, Gitea refuses to write over a file that someone has changed. An update keeps the mode. */
function operationOf({ path, text, before }: PlannedEdit) {
  if (text === null) return { operation: "delete", path, sha: before?.sha };
  const content = Buffer.from(text).toString("base64");
  return { operation: before ? "update" : "create", path, sha: before?.sha, content };
}

function refusalOf(reply: Reply): CommitOutcome {
  return refused(
    explainRefusal(
      reply,
      "the commit",
      "Give Reeve's account write access, and exempt its branches from protection.",
    ),
  );
}

/** Throws a reply that is a fault. Gitea answers 404 to an account that may not write. */
export function explainRefusal(reply: Reply, what: string, cure: string): string {
  if (lacksScope(reply) || reply.status === 423) return faultOf(reply).message;
  if (!isRefusal(reply) && reply.status !== 404) throw faultOf(reply);
  return `Gitea refused ${what}: ${complaintOf(reply) || `status ${reply.status}`}. ${cure}`;
}
