import type { Account } from "../domain/account.ts";
import type { Problem } from "../domain/blocker.ts";
import type { Comment } from "../domain/comment.ts";
import type { Thread } from "../domain/pull.ts";
import { openingOf, type Reader, remarkOf } from "./remarks.ts";
import { loginOf, type Track } from "./speakers.ts";
import { standingConcerns } from "./tracks.ts";

/** Unresolved threads on code that has not changed since, without their hidden comments. */
export function openThreads(threads: Thread[]): Thread[] {
  return threads
    .filter(({ resolved, outdated }) => !resolved && !outdated)
    .map((thread) => ({ ...thread, comments: thread.comments.filter(({ hidden }) => !hidden) }));
}

/** The replies that object and were not taken back. In a thread of Reeve's own, nothing else blocks. */
export function objectionsIn(replies: Comment[], pullAuthor: Account | null, read: Reader): Comment[] {
  const objections = standingConcerns(replies.map(remarkOf), pullAuthor, read).filter(
    ({ reading }) => reading.verdict === "blocking",
  );
  const isObjection = new Set(objections.map(({ writtenAt, body }) => writtenAt + body));
  return replies.filter(({ createdAt, body }) => isObjection.has(createdAt + body));
}

/** `comment` is the one that speaks for the thread. */
export function threadProblem({ path, line }: Thread, comment: Comment, track: Track, read: Reader): Problem {
  const source = loginOf(comment.author);
  // A bot's comment opens with badges and markup, so its finding is the better summary.
  const finding =
    track === "ci" ? read(comment.body, { login: source, track }, comment.id).problems[0] : undefined;
  const text = finding?.text ?? openingOf(comment.body);
  return { text, ...(path && { path }), ...(line !== null && { line }) };
}
