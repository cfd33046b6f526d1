import { z } from "zod";
import type { ChangedSince } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, Id, listOf, Time } from "./schemas.ts";

const TimelineEvent = z.object({
  id: Id,
  type: z.string(),
  user: Author,
  body: z.string(),
  review_id: Id,
  label: z.object({ name: z.string() }).nullish(),
  created_at: Time,
  updated_at: Time,
});
export type TimelineEvent = z.infer<typeof TimelineEvent>;

/** The new commits of a push, or the old and the new head of a forced one: the head is last in both. */
const Push = z.object({ is_force_push: z.boolean().default(false), commit_ids: listOf(z.string()) });

/**
 * Oldest first. Asked for no page, Gitea sends it whole. Its pages are of no use: they have no true
 * total, and one that held only inline comments comes back empty.
 */
export function readTimeline(client: Client, number: number): Promise<TimelineEvent[]> {
  return client.get(`issues/${number}/timeline`, listOf(TimelineEvent));
}

/** Who did each event of a type, oldest first. */
export function actorsOf(events: TimelineEvent[], type: "close" | "reopen"): TimelineEvent["user"][] {
  return events.filter((event) => event.type === type).map((event) => event.user);
}

export function changedSince(events: TimelineEvent[], head: string, commentId: string): ChangedSince {
  const position = events.findIndex(({ type, id, review_id }) =>
    type === "review" ? `review-${review_id}` === commentId : type === "comment" && id === commentId,
  );
  if (position === -1) return { head: undefined, base: undefined, description: undefined };
  const later = new Set(events.slice(position + 1).map((event) => event.type));
  // Pushes are logged from a queue, so silence proves nothing until the log has reached the head.
  const caughtUp = pushOf(events.findLast(isPush))?.commit_ids.at(-1) === head;
  return {
    head: later.has("pull_push") || (caughtUp ? false : undefined),
    base: later.has("change_target_branch"),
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

function pushOf(event: TimelineEvent | undefined) {
  try {
    return Push.parse(JSON.parse(event?.body ?? ""));
  } catch {
    return undefined;
  }
}
