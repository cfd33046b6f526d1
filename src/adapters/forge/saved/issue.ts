import type { z } from "zod";
import type { SavedIssue } from "../../../domain/issue.ts";
import { commentsOf, itemOf, openOrClosed, type SavedComment, SavedItem } from "./item.ts";
import { readSavedJson } from "./json.ts";
import { People } from "./people.ts";
import { Flag, maybe, oneOf, present } from "./values.ts";

const Fields = SavedItem.extend({ state: maybe(oneOf(["OPEN", "CLOSED"])), locked: Flag });

const UNREAD_FIELDS = `assignees closedAt closedByPullRequestsReferences id isPinned milestone projectCards
  projectItems reactionGroups stateReason`.split(/\s+/);

const ISSUE = {
  noun: "issue",
  command: "gh issue view NUMBER --json number,title,url,state,author,body,labels,createdAt,comments",
  fields: [...Object.keys(Fields.shape), ...UNREAD_FIELDS],
  // Without these there is no telling whose turn it is.
  required: ["comments", "author"],
  schema: Fields,
};

/** Reads the output of `gh issue view --json`. `place` names the file in messages. */
export function readSavedIssue(bytes: Uint8Array, place: string): SavedIssue {
  const saved = readSavedJson(bytes, place, ISSUE);
  const { comments = [] } = saved;
  const people = new People([saved, ...comments]);
  return {
    issue: {
      ...present({ ...itemOf(saved), state: stateOf(saved), locked: saved.locked }),
      author: people.accountOf(saved.author),
    },
    comments: commentsOf(comments.map(withForgeId), people, "comments"),
    viewer: people.viewer,
    insiders: people.insiders,
  };
}

function stateOf({ state, closed }: z.infer<typeof Fields>) {
  return openOrClosed(state ? state === "CLOSED" : closed);
}

/** gh gives a comment's node id, but Reeve's markers name the number that the forge's API gives. */
function withForgeId(comment: SavedComment, index: number): SavedComment {
  const number = /#issuecomment-(\d+)$/.exec(comment.url ?? "")?.[1];
  return { ...comment, id: number ?? comment.id ?? String(index + 1) };
}
