import type { PullRequest } from "../domain/pull.ts";
import type { Reader } from "./remarks.ts";
import type { Obstacle } from "./report.ts";
import { loginOf } from "./speakers.ts";

/** The words must stand apart or in capitals: "do not merge adjacent cells" names a change. */
const HELD_TITLES = [
  /(?:^|[[(:|-]) ?(?:(?:do[ -]not|don['’]?t)[ -]merge(?: yet)?|wip|dnm) ?(?:$|[\]):|!]|- )/i,
  /\bDO(?:[ _-]NOT|N['’]?T)[ _-]MERGE\b|^(?:WIP|DNM)\b/,
];
const HELD_LABEL = /\b(?:do[ _-]?not|don['’]?t)[ _-]?merge\b|(?:^|[:/] ?)(?:wip|dnm|(?:on[ -])?hold)$/i;

type Declared = Partial<Pick<PullRequest, "author" | "title" | "body" | "labels" | "url">>;

/** A "do not merge" in the pull request's title, description or labels. Each stands for as long as it is there. */
export function declaredHolds(pull: Declared, read: Reader): Obstacle[] {
  const { author = null, title = "", body = "", labels = [], url } = pull;
  const login = loginOf(author);
  const hold = (source: string, move: Obstacle["move"], text: string, cure: string): Obstacle => ({
    priority: "P1",
    kind: "human-comment",
    source,
    problems: [{ text }],
    cure,
    move,
    ...(url && { url }),
  });
  const holds = labels
    .filter((label) => HELD_LABEL.test(label))
    .map((label) =>
      hold(label, "maintainer", `It has the label ${label}.`, "Take the label off once it can merge."),
    );
  if (HELD_TITLES.some((pattern) => pattern.test(title)))
    holds.push(
      hold(login, "author", title, "The title says not to merge it. Edit that out once it can merge."),
    );
  // A bot's description quotes other projects' release notes.
  const reading = body && !author?.isBot ? read(body, { login, track: "human" }) : undefined;
  if (reading?.isHold)
    holds.push(
      hold(
        login,
        "author",
        reading.words,
        "The description says not to merge it. Edit that out once it can merge.",
      ),
    );
  return holds;
}
