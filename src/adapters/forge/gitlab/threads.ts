import { z } from "zod";
import type { FileChange } from "../../../domain/diff.ts";
import { MARKER_START } from "../../../domain/own.ts";
import { anchoredIn, HEAD_MOVED, NO_ANCHOR, NOT_OWN_THREAD, UNFINISHED_REVIEW } from "../anchors.ts";
import type { InlineReview, LineComment, Outcome, Threads } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { readListedDiff } from "./change.ts";
import type { Client } from "./client.ts";
import type { Call } from "./http.ts";
import { readRequest, requestPath } from "./merge-request.ts";
import { notePath } from "./notes.ts";
import { refusalIn } from "./replies.ts";
import { Id, Text } from "./schemas.ts";
import { withRange } from "./suggestions.ts";

const Draft = z.object({ id: Id, note: Text });

export function gitlabThreads(client: Client): Threads {
  return {
    hasSuggestions: true,
    open: (number, review) => openThreads(client, number, review),
    async settle({ id, comments: [first] }) {
      if (!first || first.author?.id !== client.selfId) return notDone(NOT_OWN_THREAD);
      const path = notePath(first.id).replace(/notes\/\d+$/, `discussions/${encodeURIComponent(id)}`);
      return attempt(client, "resolve the thread", { method: "PUT", path, body: { resolved: true } });
    },
    reply(number, { id }, { body }) {
      const path = `${requestPath(number)}/discussions/${encodeURIComponent(id)}/notes`;
      return attempt(client, "take the reply", { method: "POST", path, body: { body } });
    },
    removeReply: async (id) => client.write("DELETE", notePath(id)),
  };
}

async function attempt(client: Client, what: string, call: Call): Promise<Outcome> {
  const reply = await client.send(call);
  return reply.ok ? DONE : notDone(`GitLab refused to ${what}: ${refusalIn(reply, { orNotFound: true })}.`);
}

/** As drafts, so that everyone gets one mail for all of them. GitLab needs no words beside the comments. */
async function openThreads(client: Client, number: number, review: InlineReview): Promise<Outcome> {
  const { diff_refs: refs } = await readRequest(client, number);
  if (refs?.head_sha !== review.commit) return notDone(HEAD_MOVED);
  const files = await readListedDiff(client, number);
  const comments = anchoredIn(files, review.comments);
  if (comments.length === 0) return notDone(NO_ANCHOR);

  // Publishing takes every draft of the account: a person's own, and what a crash has left.
  const drafts = `${requestPath(number)}/draft_notes`;
  const earlier = await client.get(drafts, z.array(Draft));
  if (earlier.some(({ note }) => !note.startsWith(MARKER_START))) return notDone(UNFINISHED_REVIEW);
  for (const { id } of earlier) await client.write("DELETE", `${drafts}/${id}`);

  const outcomes: Outcome[] = [];
  for (const comment of comments) {
    const position = { ...refs, position_type: "text", ...placeOf(comment, files) };
    const body = { note: withRange(comment.body, comment.endLine - comment.line), position };
    outcomes.push(await attempt(client, "take the comment", { method: "POST", path: drafts, body }));
  }
  if (!outcomes.some(({ done }) => done)) return outcomes[0] ?? notDone(NO_ANCHOR);
  return attempt(client, "publish the comments", { method: "POST", path: `${drafts}/bulk_publish` });
}

/** An unchanged line has to be named on both sides, and any other on its own side only. */
function placeOf({ path, endLine, side }: LineComment, files: FileChange[]) {
  const file = files.find((one) => one.path === path);
  const line = file?.hunks
    .flatMap(({ lines }) => lines)
    .find((one) =>
      side ? "oldLine" in one && one.oldLine === endLine : "newLine" in one && one.newLine === endLine,
    );
  return {
    old_path: file?.oldPath ?? path,
    new_path: path,
    ...(line && "oldLine" in line && { old_line: line.oldLine }),
    ...(line && "newLine" in line && { new_line: line.newLine }),
  };
}
