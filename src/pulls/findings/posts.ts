// What Reeve wrote on a pull request, or in `shadow` mode would have. It is only ever shown.
import { z } from "zod";
import type { InlineReview } from "../../adapters/forge/port.ts";
import { topicOf } from "../../domain/own.ts";
import { LogEntry } from "../../engine/log.ts";

const KEPT_LINE_COMMENTS = 100;

/** `body` is Markdown, and `commit` the head that it was written for. */
const Post = z.object({ body: z.string(), commit: z.string(), outcome: LogEntry.shape.outcome });
export type Post = z.infer<typeof Post>;

const LinePost = Post.extend({ path: z.string(), line: z.number(), side: z.literal("old").optional() });
export type LinePost = z.infer<typeof LinePost>;

export const Posts = z.object({
  /** The review comment, as it was last written. */
  comment: Post.optional(),
  /** The newest, oldest first, each as it was first written. */
  lines: z.array(LinePost),
  /** Older ones did not fit. */
  hasMore: z.literal(true).optional(),
});
export type Posts = z.infer<typeof Posts>;

export const withComment = (posts: Posts | undefined, comment: Post): Posts => ({
  lines: [],
  ...posts,
  comment,
});

/** A line comment that is held back is due again at every look. It would have been posted once, so the first stays. */
export function withLineComments(
  posts: Posts | undefined,
  { commit, comments }: InlineReview,
  outcome: Post["outcome"],
): Posts {
  const lines = new Map(posts?.lines.map((one) => [topicOf(one.body), one]));
  for (const { path, line, side, body } of comments) {
    if (outcome !== "not-sent" || !lines.has(topicOf(body)))
      lines.set(topicOf(body), { path, line, ...(side && { side }), body, commit, outcome });
  }
  return {
    ...posts,
    lines: [...lines.values()].slice(-KEPT_LINE_COMMENTS),
    ...(lines.size > KEPT_LINE_COMMENTS && { hasMore: true }),
  };
}

export const POST_WORDS: Record<Post["outcome"], string> = {
  done: "Posted",
  begun: "Perhaps posted",
  "not-sent": "Not sent",
  refused: "Refused",
  failed: "Failed",
};
