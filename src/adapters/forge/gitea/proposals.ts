import { z } from "zod";
import { type PlannedEdit, planEdits } from "../edit-plan.ts";
import { mayBeBranch } from "../names.ts";
import type { CommitOutcome, CommitRequest, Proposals } from "../port.ts";
import { DONE, notDone, refused } from "../refusals.ts";
import { isInOrAfterSecond } from "../seconds.ts";
import { branchPath, type Client } from "./client.ts";
import { BARE, Commit } from "./merge-base.ts";
import { Objects } from "./objects.ts";
import { newestFrom } from "./pulls.ts";
import { faultOf, lacksScope, parseReply, type Reply, refusalIn } from "./replies.ts";
import { BranchReply, Time } from "./schemas.ts";
import { readTimeline } from "./timeline.ts";

export const WRITE_CURE = "Give Reeve's account write access, and exempt its branches from protection.";

const Described = Commit.extend({ commit: z.object({ message: z.string() }) });
const Committed = z.object({ commit: Commit });

const ALREADY_OPEN = 409;
/** The body of a label's event. It is empty when the label was removed. */
const ADDED = "1";
const OPEN_CURE =
  "Check that the repository has pull requests turned on, that Reeve's account may write to it, and that both branches exist.";

const Touched = z.object({ updated_at: Time });

export function giteaProposals(client: Client): Proposals {
  return {
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, request),
    async open({ branch, ...fields }) {
      // Gitea itself objects only to a second one into the same target.
      if (await newestFrom(client, branch, "open")) return DONE;
      const reply = await client.send({ method: "POST", path: "pulls", body: { ...fields, head: branch } });
      if (reply.ok || reply.status === ALREADY_OPEN) return DONE;
      return notDone(explainRefusal(reply, "to open the pull request", OPEN_CURE));
    },
    describe: (number, body) => client.write("PATCH", `pulls/${number}`, { body }),
    async labelled(issue, name) {
      const last = (await readTimeline(client, issue)).findLast(
        ({ type, body, label }) =>
          type === "label" && body === ADDED && label?.name.toLowerCase() === name.toLowerCase(),
      );
      return last && { id: last.id, by: last.user, at: last.created_at };
    },
    async editedSince(issue, time) {
      const { updated_at } = await client.get(`issues/${issue}`, Touched);
      if (!isInOrAfterSecond(updated_at, time)) return false;
      const renamed = (await readTimeline(client, issue)).findLast(({ type }) => type === "change_title");
      return (renamed && isInOrAfterSecond(renamed.created_at, time)) || undefined;
    },
  };
}

export async function readTip(client: Client, branch: string) {
  const id = await headOf(client, branch);
  if (!id) return undefined;
  const { parents, commit } = await client.get(`git/commits/${id}?${BARE}`, Described);
  return { commit: id, parents, message: commit.message.trimEnd() };
}

export async function headOf(client: Client, branch: string): Promise<string | undefined> {
  return mayBeBranch(branch) ? (await client.find(branchPath(branch), BranchReply))?.commit.id : undefined;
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

  // Gitea commits only on top of a branch, so a new one starts at the parent.
  if (isNew && !(await headOf(client, branch))) {
    const body = { new_branch_name: branch, old_ref_name: parent };
    const created = await client.send({ method: "POST", path: "branches", body });
    if (!created.ok && !(await headOf(client, branch)))
      return refused(explainRefusal(created, "the commit", cure));
  }
  // This read is the only guard for the branch, so nothing comes between it and the write.
  if ((await headOf(client, branch)) !== parent) return { result: "moved" };
  const body = { branch, message, files: plan.map(operationOf) };
  const reply = await client.send({ method: "POST", path: "contents", body });
  if (reply.ok) {
    const { sha, parents } = parseReply(reply, Committed).commit;
    return parents[0] === parent ? { result: "pushed", commit: sha } : { result: "moved" };
  }
  // After a fault, the commit that moved the branch may be this one.
  const refusal = refused(explainRefusal(reply, "the commit", cure));
  return (await headOf(client, branch)) === parent ? refusal : { result: "moved" };
}

/** Given the blob id, Gitea refuses to write over a file that someone has changed. An update keeps the mode. */
function operationOf({ path, text, before }: PlannedEdit) {
  if (text === null) return { operation: "delete", path, sha: before?.sha };
  const content = Buffer.from(text).toString("base64");
  return { operation: before ? "update" : "create", path, sha: before?.sha, content };
}

/** Throws a reply that is a fault. */
function explainRefusal(reply: Reply, what: string, cure: string): string {
  if (lacksScope(reply) || reply.status === 423) return faultOf(reply).message;
  return `Gitea refused ${what}: ${refusalIn(reply, { orNotFound: true })}. ${cure}`;
}
