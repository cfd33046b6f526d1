import { z } from "zod";
import { laterOf } from "../../../domain/comment.ts";
import type { Thread } from "../../../domain/pull.ts";
import type { Client } from "./client.ts";
import { COMMENT_FIELDS, CommentNode, type WithInsiders } from "./nodes.ts";
import { allPages, PAGE_INFO, pageOf, query } from "./query.ts";

// GitHub charges for each list that it may have to fetch, whatever its length. A list in each of 100
// threads costs one point, but a list in each of their comments would cost a hundred.
const commentsField = (paging: string) =>
  `comments(first: 100 ${paging}) { ${PAGE_INFO} nodes { state pullRequestReview { submittedAt } ${COMMENT_FIELDS} } }`;

export const THREAD_FIELDS = `id path line originalLine diffSide isResolved resolvedBy { databaseId } isOutdated ${commentsField("")}`;

/** Inline comments are numbered apart from those of the conversation, so the same number can be both. */
const INLINE_PREFIX = "inline-";

/** The id by which the REST API knows a thread's comment. */
export const inlineId = (id: string) => id.slice(INLINE_PREFIX.length);

/** The reader is also shown the comments of their own unsubmitted review. */
const Unsubmitted = z.object({ state: z.literal("PENDING") }).transform(() => undefined);
/** `createdAt` is when a comment was drafted. Nobody could see it before its review was submitted. */
const Submitted = z
  .looseObject({
    createdAt: z.string(),
    pullRequestReview: z.object({ submittedAt: z.string().nullable() }).nullish(),
  })
  .transform((node): unknown => ({
    ...node,
    createdAt: laterOf(node.createdAt, node.pullRequestReview?.submittedAt),
  }))
  .pipe(CommentNode);
const Comments = pageOf(z.union([Unsubmitted, Submitted]));

export const ThreadNode = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number().nullable(),
  originalLine: z.number().nullable(),
  diffSide: z.string().optional(),
  isResolved: z.boolean(),
  resolvedBy: z.object({ databaseId: z.number().nullable() }).nullish(),
  isOutdated: z.boolean(),
  comments: Comments,
});

const MORE_COMMENTS = {
  what: "the query for a review thread",
  text: `query($id: ID!, $after: String) {
    node(id: $id) { ... on PullRequestReviewThread { ${commentsField("after: $after")} } }
  }`,
  schema: z.object({ node: z.object({ comments: Comments }) }),
};

/** Goes on from the comments that came with each thread. */
export async function readThreads(
  client: Client,
  nodes: z.infer<typeof ThreadNode>[],
): Promise<WithInsiders<Thread>[]> {
  const threads: WithInsiders<Thread>[] = [];
  for (const { comments: first, ...node } of nodes) {
    const { id, path, line, originalLine, diffSide, isResolved, resolvedBy, isOutdated } = node;
    const next = async (after: string) =>
      (await query(client, { ...MORE_COMMENTS, variables: { id, after } })).data.node.comments;
    const comments = (await allPages(first, next)).filter((comment) => comment !== undefined);
    if (comments.length === 0) continue;
    threads.push({
      item: {
        id,
        path,
        line: line ?? originalLine,
        ...(diffSide === "LEFT" && { side: "old" as const }),
        resolved: isResolved,
        ...(isResolved && { resolvedBy: resolvedBy?.databaseId?.toString() ?? null }),
        outdated: isOutdated,
        comments: comments.map(({ item }) => ({ ...item, id: `${INLINE_PREFIX}${item.id}` })),
      },
      insiders: comments.flatMap(({ insiders }) => insiders),
    });
  }
  return threads;
}
