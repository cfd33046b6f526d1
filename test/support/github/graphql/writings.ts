import { diffArrays } from "diff";
import type { Comment, Item, Pull, Repository, Review, Thread, User } from "../state.ts";
import { actorNode, type Context, connection, type Paging } from "./common.ts";

export function associationOf(repository: Repository, user: User): string {
  if (user === repository.owner) return "OWNER";
  return repository.access.has(user) && !user.isBot ? "COLLABORATOR" : "NONE";
}

function writingFields({ world, caller }: Context, item: Item, writing: Comment | Review, anchor: string) {
  return {
    id: `${anchor}${writing.id}`,
    fullDatabaseId: String(writing.id),
    author: actorNode(writing.author),
    authorAssociation: associationOf(item.repository, writing.author),
    viewerDidAuthor: writing.author === caller.user,
    body: writing.body,
    lastEditedAt: writing.editedAt,
    includesCreatedEdit: writing.editedAt !== null,
    isMinimized: writing.hidden,
    minimizedReason: writing.hidden ? "outdated" : null,
    reactionGroups: [],
    url: `${world.urlOf(item)}#${anchor}${writing.id}`,
  };
}

export function commentNode(context: Context, item: Item, comment: Comment, anchor = "issuecomment-") {
  return { ...writingFields(context, item, comment, anchor), createdAt: comment.createdAt };
}

export function reviewNode(context: Context, pull: Pull, review: Review) {
  const { commit, state, submittedAt } = review;
  return {
    ...writingFields(context, pull, review, "pullrequestreview-"),
    commit: { oid: commit },
    state,
    submittedAt,
  };
}

export function latestReviews({ reviews }: Pull): Review[] {
  const submitted = reviews.filter(({ state }) => state !== "PENDING");
  return [...new Map(submitted.map((review) => [review.author, review])).values()];
}

/** Where a line is after a push, or null if the push changed it. */
function movedLine(before: string[], after: string[], line: number): number | null {
  let [passed, shift] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after)) {
    if (!added) passed += count;
    if (passed >= line) return removed ? null : line + shift;
    if (added || removed) shift += added ? count : -count;
  }
  return null;
}

export function threadNode(context: Context, pull: Pull, thread: Thread) {
  const linesAt = ({ files }: Thread["commit"]) => files.get(thread.path)?.bytes.toString().split("\n") ?? [];
  const line =
    thread.side === "LEFT" ? thread.line : movedLine(linesAt(thread.commit), linesAt(pull.head), thread.line);
  return {
    __typename: "PullRequestReviewThread",
    id: thread.id,
    path: thread.path,
    line,
    originalLine: thread.line,
    diffSide: thread.side ?? "RIGHT",
    isResolved: thread.resolved,
    resolvedBy: thread.resolvedBy && actorNode(thread.resolvedBy),
    isOutdated: line === null,
    comments: (paging: Paging) =>
      connection(thread.comments, paging, (comment) => ({
        ...commentNode(context, pull, comment, "discussion_r"),
        state: comment.pending ? "PENDING" : "SUBMITTED",
        pullRequestReview: {
          submittedAt: comment.pending ? null : (comment.submittedAt ?? comment.createdAt),
        },
      })),
  };
}
