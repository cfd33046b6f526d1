import type { Api } from "./api.ts";

/** The first comment of each thread that Reeve's account started, oldest first. `pull` is its API path. */
export async function reeveThreads(api: Api, pull: string, reviews) {
  const firsts = new Map();
  for (const review of reviews.filter(({ state, comments_count }) => state !== "PENDING" && comments_count)) {
    const comments = await api.call("GET", `${pull}/reviews/${review.id}/comments`);
    for (const comment of comments.toSorted((one, other) => one.id - other.id)) {
      const place = `${review.id} ${comment.position} ${comment.original_position} ${comment.path}`;
      if (!firsts.has(place)) firsts.set(place, comment);
    }
  }
  return [...firsts.values()]
    .filter(({ user }) => user?.login === "reeve-bot")
    .sort((one, other) => one.id - other.id);
}
