import type { PullSnapshot } from "../../domain/pull.ts";

/** The web address of all that can hold a command, by the id that the command would have. */
export function addressesIn({ comments, threads, reviews }: PullSnapshot): Map<string, string> {
  return new Map([
    ...[...comments, ...threads.flatMap((thread) => thread.comments)].map(
      ({ id, url }) => [id, url] as const,
    ),
    ...reviews.map(({ id, url }) => [`review-${id}`, url] as const),
  ]);
}
