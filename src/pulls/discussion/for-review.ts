import type { Comment } from "../../domain/comment.ts";
import { commandIn } from "../../engine/commands.ts";
import type { Discussions } from "../../review/discussion.ts";
import type { PullFacts } from "../facts.ts";
import { findingOfThread } from "../inline.ts";
import { shownRemark } from "./askers.ts";
import { placesIn } from "./places.ts";

/** The whole panel is shown a discussion, and whoever covers security must see no lesson. */
const isNoLesson = (comment: Comment) => !["remember", "dismiss"].includes(commandIn(comment)?.name ?? "");

/** What was said in each finding's thread. */
export function discussionsOf(facts: PullFacts): Discussions {
  return new Map(
    placesIn(facts.snapshot, facts.identity).flatMap(({ thread, comments }) => {
      const id = thread && findingOfThread(thread, facts.identity)?.id;
      const remarks = comments
        .slice(1)
        .filter(isNoLesson)
        .flatMap((comment) => shownRemark(comment, facts));
      return id && remarks.length > 0 ? [[id, remarks] as const] : [];
    }),
  );
}
