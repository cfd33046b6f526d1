import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { parseJson } from "../../network/json.ts";
import type { ChangedSince } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, Id, listOf, Time } from "./schemas.ts";

const TimelineEvent = z.object({
  id: Id,
  type: z.string(),
  user: Author,
  body: z.string(),
  review_id: Id,
  old_title: z.string(),
  label: z.object({ name: z.string() }).nullish(),
  created_at: Time,
  updated_at: Time,
});
export type TimelineEvent = z.infer<typeof TimelineEvent>;

/** A mention stays as a null once the comment that made it is deleted. */
const Listed = TimelineEvent.nullable();

/** The new commits of a push, or the old and the new head of a forced one: the head is last in both. */
const Push = z.object({ is_force_push: z.boolean().default(false), commit_ids: listOf(z.string()) });

/** How many empty pages in a row count as the end, once all that must be there has been seen. */
const QUIET_PAGES = 2;
/** How many hidden rows in a row are paged through in search of what must be there. */
const MOST_HIDDEN_ROWS = 2000;

/** Oldest first. It may miss events, so no caller may take an absent one as permission. */
export async function readTimeline(client: Client, number: number): Promise<TimelineEvent[]> {
  return (await readTimelineUntil(client, number, () => true)).events;
}

/**
 * Asked for no page, Gitea 1.25 and Forgejo send the timeline whole. Later Giteas page it, with no true
 * total, and drop inline comments and hidden references after the page is cut. So an empty page may not be
 * the last, and anyone can make one with a draft review: the caller names what shows that it has read enough.
 */
export async function readTimelineUntil(
  client: Client,
  number: number,
  isEnough: (events: TimelineEvent[]) => boolean,
): Promise<{ events: TimelineEvent[]; isFarEnough: boolean }> {
  const path = `issues/${number}/timeline`;
  const unpaged = await client.itemsAt(`${path}?limit=1`, Listed);
  if (unpaged.length > 1) return { events: unpaged, isFarEnough: true };

  const pages: TimelineEvent[][] = [];
  const seen = new Set<string>();
  for (let quiet = 0; quiet < QUIET_PAGES || quiet * client.pageSize < MOST_HIDDEN_ROWS; ) {
    const page = await client.itemsOn(path, pages.length + 1, Listed);
    pages.push(page);
    quiet = page.every(({ id }) => seen.has(id)) ? quiet + 1 : 0;
    for (const { id } of page) seen.add(id);
    if (quiet === QUIET_PAGES && isEnough(pages.flat())) break;
  }
  const events = await client.joinPages(path, Listed, pages);
  return { events, isFarEnough: isEnough(events) };
}

/** On a retarget, a Gitea that pages deletes the pushes from the timeline and logs a new one. None comes before it. */
export const holdsEveryRetarget = (events: TimelineEvent[]) => events.some(isPush);

/** Who did each event of a type, oldest first. */
export function actorsOf(events: TimelineEvent[], type: "close" | "reopen"): TimelineEvent["user"][] {
  return events.filter((event) => event.type === type).map((event) => event.user);
}

export async function changedSince(
  client: Client,
  { number, head }: PullRequest,
  commentId: string,
): Promise<ChangedSince> {
  const isComment = ({ type, id, review_id }: TimelineEvent) =>
    type === "review" ? `review-${review_id}` === commentId : type === "comment" && id === commentId;
  const { events, isFarEnough } = await readTimelineUntil(
    client,
    number,
    (seen) => seen.some(isComment) && holdsEveryRetarget(seen),
  );
  const position = events.findIndex(isComment);
  if (position === -1) return { head: undefined, base: undefined, description: undefined };
  const later = new Set(events.slice(position + 1).map((event) => event.type));
  // Pushes are logged from a queue, so silence proves nothing until the log has reached the head.
  const caughtUp = pushOf(events.findLast(isPush))?.commit_ids.at(-1) === head;
  return {
    head: later.has("pull_push") || (caughtUp ? false : undefined),
    base: later.has("change_target_branch") || (isFarEnough ? false : undefined),
    // An edit of the body leaves no trace in the API.
    description: later.has("change_title") || undefined,
  };
}

/** Every commit that a push made the head, or a forced one replaced, the newest last. */
export function loggedHeads(events: TimelineEvent[]): string[] {
  return events.filter(isPush).flatMap((event) => {
    const push = pushOf(event);
    return push?.is_force_push ? push.commit_ids : (push?.commit_ids.slice(-1) ?? []);
  });
}

const isPush = ({ type }: TimelineEvent) => type === "pull_push";

const pushOf = (event: TimelineEvent | undefined) => Push.safeParse(parseJson(event?.body ?? "")).data;
