import { z } from "zod";
import { type Account, isSameAccount } from "../../../domain/account.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { Thread } from "../../../domain/pull.ts";
import { anchoredIn, HEAD_MOVED, NO_ANCHOR, NOT_OWN_THREAD } from "../anchors.ts";
import type { InlineReview, Outcome, Threads } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { readChange } from "./change.ts";
import type { Client } from "./client.ts";
import { readPull } from "./pull-state.ts";
import { parseReply, type Reply, refusalIn } from "./replies.ts";
import { submitReview } from "./reviews.ts";

/** What a server without the route answers. */
const NO_SUCH_ROUTE = [404, 405];
const Edited = z.object({ body: z.string() });

export function giteaThreads(client: Client, self: Account): Threads {
  return {
    hasSuggestions: false,
    open: (number, review) => open(client, self, number, review),
    settle: (thread, newFirstBody) => settle(client, self, thread, newFirstBody),
  };
}

/** Gitea reads every anchor against the head, and takes most bad ones, so both are checked first. */
async function open(client: Client, self: Account, number: number, review: InlineReview): Promise<Outcome> {
  const { pull } = await readPull(client, number);
  if (pull.head !== review.commit) return notDone(HEAD_MOVED);
  const comments = anchoredIn((await readChange(client, pull)).diff.files, review.comments);
  if (comments.length === 0 && review.comments.length > 0) return notDone(NO_ANCHOR);
  return submitReview(client, self, number, { ...review, stance: "comment", comments });
}

/** Gitea 1.25 and Forgejo have no route that resolves a thread, so there the new body is all that marks it. */
async function settle(client: Client, self: Account, thread: Thread, body: string): Promise<Outcome> {
  const [first] = thread.comments;
  if (!first || !isSameAccount(first.author, self)) return notDone(NOT_OWN_THREAD);
  const id = encodeURIComponent(first.id);
  const resolved = await client.send({ method: "POST", path: `pulls/comments/${id}/resolve` });
  if (resolved.ok) {
    // From 1.27 a reply can say why. It comes second and may fail, so that no retry says it twice.
    const number = /\/pulls\/(\d+)(\/files)?#/.exec(first.url)?.[1];
    const why = { body: body.split("\n\n")[0] };
    if (number)
      await client.send({ method: "POST", path: `pulls/${number}/comments/${id}/replies`, body: why });
    return DONE;
  }
  if (!NO_SUCH_ROUTE.includes(resolved.status)) return refusalOf(resolved);

  const edited = await client.send({ method: "PATCH", path: `issues/comments/${id}`, body: { body } });
  if (!edited.ok) return refusalOf(edited);
  if (parseReply(edited, Edited).body.trim() === body.trim()) return DONE;
  throw new ServiceError({ message: "Gitea kept the comment as it was.", transient: false });
}

function refusalOf(reply: Reply): Outcome {
  return notDone(`Gitea refused to settle the thread: ${refusalIn(reply, { orNotFound: true })}.`);
}
