import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { type Account, isSameAccount } from "../../../domain/account.ts";
import { type Comment, laterOf } from "../../../domain/comment.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { topicOf } from "../../../domain/own.ts";
import type { PullRequest, Thread } from "../../../domain/pull.ts";
import { anchoredIn, HEAD_MOVED, NO_ANCHOR, NOT_OWN_THREAD } from "../anchors.ts";
import type { Outcome, Threads, Tree } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { readChange } from "./change.ts";
import type { Client } from "./client.ts";
import { CommentReply, toComment } from "./comments.ts";
import { treeAt } from "./files.ts";
import { Objects } from "./objects.ts";
import { readPull } from "./pull-state.ts";
import { parseReply, type Reply, refusalIn } from "./replies.ts";
import { type ReviewReply, readReviews, submitReview } from "./reviews.ts";
import { listOf } from "./schemas.ts";
import type { TimelineEvent } from "./timeline.ts";

/** What a server without the route answers. */
const NO_SUCH_ROUTE = [404, 405];
const Edited = z.object({ body: z.string() });

/** How far apart Gitea's queue may log a push and mark the comments that it outdates. */
const PUSH_HANDLING_MS = 10_000;

/** Ends a reply that had to be sent as a review of its own, and names its thread. */
const continuing = (thread: Thread) => `<!-- thread ${thread.id} -->`;
const CONTINUES = /\n<!-- thread (\d+) -->\s*$/;

const InlineComment = CommentReply.extend({
  path: z.string(),
  /** The line in the new file, or 0 for a comment on the old one. */
  position: z.int(),
  original_position: z.int(),
  /** Ends with the line that the comment is on. */
  diff_hunk: z.string(),
  /** The commit that last changed the line. On Forgejo, `position` is the line's number in that commit. */
  commit_id: z.string(),
  resolver: z.object({ id: z.int() }).nullish(),
});
type InlineComment = z.infer<typeof InlineComment>;
type Conversation = [InlineComment, ...InlineComment[]];

/** Costs a request for each review that has inline comments. */
export async function readThreads(
  client: Client,
  pull: PullRequest,
  reviews: ReviewReply[],
  timeline: TimelineEvent[],
): Promise<Thread[]> {
  const isGone = goneFrom(treeAt(new Objects(client), pull.head));
  const pushes = timeline.filter(({ type }) => type === "pull_push");
  const submitted = new Map(
    timeline.filter(({ type }) => type === "review").map((event) => [event.review_id, event.created_at]),
  );
  const threads = new Map<string, Thread>();
  const reevesAt = new Map<string, Thread>();
  for (const review of reviews.toSorted(byId)) {
    for (const conversation of conversationsOf(await commentsOf(client, pull.number, review))) {
      const [first] = conversation;
      const comments = conversation.map((comment) => ({
        ...toInlineComment(comment, pushes),
        // Nobody could see it before its review was submitted.
        createdAt: laterOf(comment.created_at, submitted.get(review.id)),
      }));
      const isReeves = topicOf(first.body) !== undefined;
      // Before 1.27, a comment on the same line is the only way to reply through the API, for anyone.
      const onItsLine = isReeves ? undefined : reevesAt.get(placeOf(first));
      const continued = threads.get(CONTINUES.exec(first.body)?.[1] ?? "") ?? onItsLine;
      // Anyone can write a marker, so it joins only what Gitea itself shows together.
      const at = lineOf(first);
      if (continued?.path === first.path && continued.line === at.line && continued.side === at.side) {
        continued.comments = [...continued.comments, ...comments].sort(byId);
        continue;
      }
      const thread: Thread = {
        id: first.id,
        path: first.path,
        ...at,
        resolved: Boolean(first.resolver),
        // A deleted account may have been the author's, and the Actions user may run the author's workflow.
        ...(first.resolver && { resolvedBy: first.resolver.id > 0 ? String(first.resolver.id) : null }),
        outdated: review.commit_id !== pull.head && (await isGone(first)),
        comments,
      };
      threads.set(first.id, thread);
      if (isReeves && at.line !== null && !CONTINUES.test(first.body)) reevesAt.set(placeOf(first), thread);
    }
  }
  return [...threads.values()].sort(byId);
}

function lineOf({ position, original_position }: InlineComment): { line: number | null; side?: "old" } {
  return position === 0 && original_position > 0
    ? { line: original_position, side: "old" }
    : { line: position || null };
}

/** Who resolved it is part of the place, so that resolving Reeve's thread never hides what someone wrote beside it. */
const placeOf = (first: InlineComment) =>
  JSON.stringify([first.path, lineOf(first), lineUnder(first), first.resolver?.id]);

async function commentsOf(client: Client, number: number, review: ReviewReply): Promise<InlineComment[]> {
  if (review.state === "PENDING" || review.comments_count === 0) return [];
  return client.get(`pulls/${number}/reviews/${review.id}/comments`, listOf(InlineComment));
}

/** A push that outdates a comment moves its `updated_at` too, which then tells nothing of an edit. */
function toInlineComment(reply: InlineComment, pushes: TimelineEvent[]): Comment {
  const comment = toComment(reply);
  const movedByPush = pushes.some(
    ({ id, created_at }) =>
      Number(id) > Number(reply.id) &&
      Math.abs(Date.parse(created_at) - Date.parse(reply.updated_at)) <= PUSH_HANDLING_MS,
  );
  return movedByPush ? { ...comment, editedAt: null } : comment;
}

const byId = (one: { id: string }, other: { id: string }) => Number(one.id) - Number(other.id);

/** As on the pull request's page: one review's comments on one line. A reply joins the review it answers. */
function conversationsOf(comments: InlineComment[]): Conversation[] {
  const conversations = new Map<string, Conversation>();
  for (const comment of comments.toSorted(byId)) {
    const { path, position, original_position, commit_id } = comment;
    // A reply copies the commit only on a line of the new file.
    const place = JSON.stringify([path, position, original_position, position > 0 && commit_id]);
    const known = conversations.get(place);
    if (known) known.push(comment);
    else conversations.set(place, [comment]);
  }
  return [...conversations.values()];
}

/**
 * The API does not say which comments are outdated, and a review's `stale` follows any push. So a
 * comment is outdated once its line is nowhere in the file. In doubt, it is current.
 */
function goneFrom(head: Tree): (comment: InlineComment) => Promise<boolean> {
  const files = new Map<string, Promise<Set<string> | undefined>>();
  return async (comment) => {
    const { path } = comment;
    const quoted = lineUnder(comment);
    if (quoted === undefined || comment.position === 0) return false;
    const lines = files.get(path) ?? linesOf(head, path).then((all) => all && new Set(all));
    files.set(path, lines);
    return (await lines)?.has(quoted) === false;
  };
}

/** The line that the comment was made on. Of a renamed file, Gitea quotes no old line. */
function lineUnder({ position, diff_hunk }: InlineComment): string | undefined {
  const lines = diff_hunk.split("\n");
  const onItsSide = position === 0 ? /^[ -]/ : /^[ +]/;
  const quoted = lines
    .slice(lines.findIndex((line) => line.startsWith("@@")))
    .findLast((line) => onItsSide.test(line));
  return quoted?.slice(1).trim();
}

async function linesOf(tree: Tree, path: string): Promise<string[] | undefined> {
  try {
    const bytes = await tree.read(path);
    const lines = bytes ? new TextDecoder().decode(bytes).split("\n") : [];
    // Gitea transcodes the lines that it quotes, so those of another encoding would never match.
    return bytes && !isUtf8(bytes) ? undefined : lines.map((line) => line.trim());
  } catch (error) {
    if (error instanceof ServiceError) return undefined;
    throw error;
  }
}

export function giteaThreads(client: Client, self: Account): Threads {
  return {
    hasSuggestions: false,
    /** Gitea reads every anchor against the head, and takes most bad ones, so both are checked first. */
    async open(number, review) {
      const { pull } = await readPull(client, number);
      if (pull.head !== review.commit) return notDone(HEAD_MOVED);
      const comments = anchoredIn((await readChange(client, pull)).diff.files, review.comments);
      if (comments.length === 0 && review.comments.length > 0) return notDone(NO_ANCHOR);
      return submitReview(client, self, number, { ...review, stance: "comment", comments });
    },
    /** Gitea 1.25 and Forgejo have no route that resolves a thread, so there the new body is all that marks it. */
    async settle(thread, body) {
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
    },
    async reply(number, thread, { body, standalone }) {
      const path = `pulls/${number}/comments/${encodeURIComponent(thread.id)}/replies`;
      const replied = await client.send({ method: "POST", path, body: { body } });
      if (replied.ok) return DONE;
      if (NO_SUCH_ROUTE.includes(replied.status))
        return replyOnLine(client, self, number, thread, standalone);
      return notDone(`Gitea refused the reply: ${refusalIn(replied)}.`);
    },
    async removeReply(id) {
      const removed = await client.send({
        method: "DELETE",
        path: `issues/comments/${encodeURIComponent(id)}`,
      });
      if (removed.ok || removed.status === 404) return;
      throw new ServiceError({ message: `Gitea kept the reply: ${refusalIn(removed)}.`, transient: false });
    },
  };
}

/**
 * Before 1.27 no route replies. A new review's comment on the same line joins the thread among the changed files,
 * though not in the timeline. Gitea reads the line's number against the present diff, so the line must not have moved.
 */
async function replyOnLine(client: Client, self: Account, number: number, thread: Thread, text: string) {
  const { pull } = await readPull(client, number);
  for (const review of await readReviews(client, number)) {
    const first = (await commentsOf(client, number, review)).find(({ id }) => id === thread.id);
    if (!first) continue;
    const { line, ...side } = lineOf(first);
    if (line === null || !(await isInPlace(client, pull, review, first))) break;
    const comments = [
      { path: first.path, line, endLine: line, ...side, body: `${text}\n\n${continuing(thread)}` },
    ];
    return submitReview(client, self, number, { commit: pull.head, stance: "comment", body: "", comments });
  }
  return notDone("This Gitea cannot reply in a thread whose line has changed or moved.");
}

async function isInPlace(client: Client, pull: PullRequest, review: ReviewReply, comment: InlineComment) {
  const { path, position, original_position } = comment;
  const quoted = lineUnder(comment);
  if (position > 0) {
    const lines = await linesOf(treeAt(new Objects(client), pull.head), path);
    return quoted !== undefined && lines?.[position - 1] === quoted;
  }
  if (quoted === undefined) return review.commit_id === pull.head;
  const file = (await readChange(client, pull)).diff.files.find((one) => one.path === path);
  const lines = file?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  return lines.some(
    (line) => line.kind !== "added" && line.oldLine === original_position && line.text.trim() === quoted,
  );
}

function refusalOf(reply: Reply): Outcome {
  return notDone(`Gitea refused to settle the thread: ${refusalIn(reply, { orNotFound: true })}.`);
}
