import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Review } from "../../../domain/pull.ts";
import { HEAD_MOVED } from "../anchors.ts";
import { unreadable } from "../http.ts";
import type { NewReview, Outcome, Reviews } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import { readSettled, requestPath } from "./merge-request.ts";
import { NoteReply, readNotes } from "./notes.ts";
import { parseReply, refusalIn } from "./replies.ts";
import { Approvals, approvalNote, isApprovalNote } from "./stances.ts";

const NOT_ALLOWED =
  "Reeve's account may not approve it, as when it is the author or no approval rule names it";

export const readApprovals = (client: Client, number: number) =>
  client.get(`${requestPath(number)}/approvals`, Approvals);

export function gitlabReviews(client: Client): Reviews {
  return {
    submit: async (number, review) =>
      review.stance === "approve"
        ? approve(client, number, review)
        : notDone("On GitLab, Reeve submits no review but an approval."),
    /** GitLab holds one approval for each account, so only the newest of Reeve's has anything to take back. */
    async dismiss(number, id) {
      const own = await approvalNotes(client, number);
      if (!own.some((note) => note.id === id)) return notDone("That review is not Reeve's own.");
      return own.at(-1)?.id === id ? unapprove(client, number) : DONE;
    },
  };
}

async function approvalNotes(client: Client, number: number) {
  const notes = await readNotes(client, { kind: "pull", number });
  return notes.filter((note) => isApprovalNote(note, client.selfId));
}

async function approve(client: Client, number: number, { commit, body }: NewReview): Promise<Outcome> {
  const request = await readSettled(client, number);
  if (request.sha !== commit) return notDone(HEAD_MOVED);
  if (request.detailed_merge_status === "approvals_syncing") {
    const message = `GitLab is still taking in a push to ${client.slug}!${number}, and would erase an approval.`;
    throw new ServiceError({ message, transient: true });
  }
  const cleared = await unapprove(client, number);
  if (!cleared.done) return cleared;

  const notes = `${requestPath(number)}/notes`;
  const words = approvalNote(body, commit);
  const isLeftOver = await endsWithUnapprovedNote(client, number, words);
  const note = isLeftOver
    ? undefined
    : parseReply(await client.send({ method: "POST", path: notes, body: { body: words } }), NoteReply);
  const reply = await client.send({
    method: "POST",
    path: `${requestPath(number)}/approve`,
    body: { sha: commit },
  });
  if (reply.ok) return DONE;
  // The token has just been good for a note, so 401 is GitLab's word for "not allowed".
  const refusal = reply.status === 401 ? NOT_ALLOWED : refusalIn(reply, { orNotFound: true });
  if (note) await client.write("DELETE", `${notes}/${note.id}`);
  return notDone(reply.status === 409 ? HEAD_MOVED : `GitLab refused the approval: ${refusal}.`);
}

/** Whether a run that was cut off has posted these words, and not approved. */
async function endsWithUnapprovedNote(client: Client, number: number, words: string): Promise<boolean> {
  const last = (await readNotes(client, { kind: "pull", number })).findLast(
    (note) =>
      isApprovalNote(note, client.selfId) ||
      (note.system && note.author?.id === client.selfId && note.body.endsWith("approved this merge request")),
  );
  return last?.body === words;
}

async function unapprove(client: Client, number: number): Promise<Outcome> {
  const { approved_by } = await readApprovals(client, number);
  if (!approved_by.some(({ user }) => user?.id === client.selfId)) return DONE;
  const reply = await client.send({ method: "POST", path: `${requestPath(number)}/unapprove` });
  if (reply.ok) return DONE;
  return notDone(`GitLab refused to take the approval back: ${refusalIn(reply, { orNotFound: true })}.`);
}

/** A service account can have any name, and its approval must not pass for a person's. Each is asked about once. */
export function botMarker(client: Client) {
  const isBot = new Map<string, boolean>();
  return async (reviews: Review[]): Promise<Review[]> => {
    for (const { state, author } of reviews) {
      if (state !== "approved" || !author || author.isBot || isBot.has(author.id)) continue;
      const user = await client.find(`/users/${author.id}`, z.object({ bot: z.boolean() })).catch(unreadable);
      isBot.set(author.id, user?.bot === true);
    }
    return reviews.map(({ author, ...review }) => ({
      ...review,
      author: author && isBot.get(author.id) ? { ...author, isBot: true } : author,
    }));
  };
}
