import type { LineCommit } from "../adapters/forge/port.ts";
import { MINUTE } from "../engine/backoff.ts";
import type { Landing } from "./record.ts";

/** A forge lists no more of a pull request's commits. */
const MOST_LISTED = 250;

const subjectOf = (message: string) => message.trim().split("\n", 1)[0]?.trim();

/** A rebase makes its commits one right after another. */
function areMadeTogether(commits: LineCommit[]): boolean {
  const times = commits.map(({ committedAt = "" }) => Date.parse(committedAt));
  return !times.some((time, index) => Math.abs(time - (times[index + 1] ?? time)) > MINUTE);
}

/**
 * No forge says how a pull request was merged. A rebase leaves the subjects of its commits in a row, and a squash
 * or a merge leaves one commit. `line` starts at what it landed as, and `messages` are of its own commits.
 * A rebase drops what the target already has, so the row can run on into another's work: `others` are the commits
 * that other pull requests are known to have landed as.
 */
export function landingOf(
  line: LineCommit[],
  messages: string[],
  head: string,
  others: string[] = [],
): Landing | null {
  const [landed] = line;
  if (!landed) return null;
  const isFastForward = landed.id === head;
  const left = messages.map(subjectOf);
  const own: LineCommit[] = [];
  for (const commit of line) {
    const place = left.indexOf(subjectOf(commit.message));
    if (place < 0 || others.includes(commit.id) || (commit.parents.length > 1 && !isFastForward)) break;
    left.splice(place, 1);
    own.push(commit);
  }
  // Past a merge of the target into the branch, the first parents lead away from the target's own history.
  if (own.some(({ parents }) => parents.length > 1) || (isFastForward && own.length === 0)) return null;
  if (own.length >= MOST_LISTED || (!isFastForward && !areMadeTogether(own))) return null;
  const [before] = (own.at(-1) ?? landed).parents;
  return before ? { before, commit: landed.id, isMergeCommit: landed.parents.length > 1 } : null;
}
