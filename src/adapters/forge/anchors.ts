import type { Hunk } from "../../domain/diff.ts";
import type { LineComment } from "./port.ts";

export const NO_ANCHOR = "None of the comments is on a line of the diff.";
export const HEAD_MOVED = "The pull request was pushed to after that commit.";
export const NOT_OWN_THREAD = "That thread is not Reeve's own.";
export const UNFINISHED_REVIEW =
  "Reeve's account has a pending review of this pull request. Submit or delete it.";

/** Those whose lines all lie in one hunk. A range is never cut to fit: its suggestion would misapply. */
export function anchoredIn(files: { path: string; hunks: Hunk[] }[], comments: LineComment[]): LineComment[] {
  const hunksOf = new Map(files.map(({ path, hunks }) => [path, hunks]));
  return comments.filter((comment) => hunksOf.get(comment.path)?.some((hunk) => holds(hunk, comment)));
}

function holds({ oldStart, newStart, lines }: Hunk, { line, endLine, side }: LineComment): boolean {
  const start = side ? oldStart : newStart;
  const length = lines.filter(({ kind }) => kind !== (side ? "added" : "removed")).length;
  return start <= line && line <= endLine && endLine < start + length;
}
