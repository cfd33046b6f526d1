import { answeredId } from "../../comments/addressing.ts";
import type { Comment } from "../../domain/comment.ts";
import { commandIn, replaceCommand } from "../../engine/commands.ts";
import type { Discussions } from "../../review/discussion.ts";
import type { PullFacts } from "../facts.ts";
import { findingOfThread } from "../inline.ts";
import { shownRemark } from "./askers.ts";
import { placesIn } from "./places.ts";

/**
 * The whole panel is shown a discussion, and whoever covers security must see no lesson. A command with no other
 * words says nothing of the finding, and a discussion costs a call.
 */
function isAside(comment: Comment): boolean {
  const name = commandIn(comment)?.name;
  if (name === undefined || name === "ask") return false;
  return (
    name === "remember" || name === "dismiss" || replaceCommand(comment.body, name, () => "").trim() === ""
  );
}

/** What was said in each finding's thread. */
export function discussionsOf(facts: PullFacts): Discussions {
  return new Map(
    placesIn(facts.snapshot, facts.identity).flatMap(({ thread, comments }) => {
      const id = thread && findingOfThread(thread, facts.identity)?.id;
      const asides = new Set(comments.filter(isAside).map((comment) => comment.id));
      const remarks = comments
        .slice(1)
        .filter((comment) => !asides.has(answeredId(comment, facts.identity) ?? comment.id))
        .flatMap((comment) => shownRemark(comment, facts));
      return id && remarks.length > 0 ? [[id, remarks] as const] : [];
    }),
  );
}
