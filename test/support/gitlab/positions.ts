import { diffArrays } from "diff";
import { differences } from "../github/diffs.ts";
import type { File } from "../github/git.ts";
import { discussionsOf, type MergeRequest, type Position, pathOf, type User, type Version } from "./state.ts";
import type { World } from "./world.ts";

type Lines = { old_line: number | null; new_line: number | null };

export const refsOf = ({ base, start, head }: Version) => ({
  base_sha: base.sha,
  head_sha: head.sha,
  start_sha: start.sha,
});

/** Every line of either file. An added or a removed one has one number, and an unchanged one has both. */
export function pairedLines(before: File | undefined, after: File | undefined): Lines[] {
  const linesOf = (file?: File) => String(file?.bytes ?? "").match(/[^\n]*\n|[^\n]+/g) ?? [];
  let [old, now] = [0, 0];
  return diffArrays(linesOf(before), linesOf(after)).flatMap(({ added, removed, value }) =>
    value.map(() => ({ old_line: added ? null : ++old, new_line: removed ? null : ++now })),
  );
}

/** Whether the diff between the position's own commits has exactly that line. */
export function isInDiff(world: World, position: Position): boolean {
  const [base, head] = [position.base_sha, position.head_sha].map((sha) => world.git.commits.get(sha));
  const { old_line = null, new_line = null, old_path, new_path } = position;
  const file = base && head && differences(base, head).find(({ path }) => path === (new_path ?? old_path));
  if (!file || (old_path && old_path !== file.oldPath)) return false;
  if (position.position_type !== "text") return true;
  const lines = file.binary ? [] : pairedLines(file.before, file.after);
  return lines.some((line) => line.old_line === old_line && line.new_line === new_line);
}

/** Moves each thread of the version before to the newest, or notes in it that its line has changed. */
export function followLines(world: World, request: MergeRequest, by: User): void {
  const [was, now] = [request.versions.at(-2), request.versions.at(-1)];
  for (const discussion of discussionsOf(request)) {
    const { position } = discussion;
    if (!was || position?.head_sha !== was.head.sha || position.base_sha !== was.base.sha) continue;
    const follow = (side: "base" | "head", path: string, line?: number | null) =>
      line &&
      pairedLines(was[side].files.get(path), now[side].files.get(path)).find((one) => one.old_line === line)
        ?.new_line;
    const [side, number] = position.new_line
      ? ["new_line", follow("head", position.new_path, position.new_line)]
      : ["old_line", follow("base", position.old_path, position.old_line)];
    const line = pairedLines(
      now.base.files.get(position.old_path),
      now.head.files.get(position.new_path),
    ).find((one) => number && one[side] === number);
    const moved = line && (position.new_line || !line.new_line) && { ...position, ...refsOf(now), ...line };
    if (moved && isInDiff(world, moved)) discussion.position = moved;
    else {
      const link = `/${pathOf(request.project)}/-/merge_requests/${request.iid}/diffs?diff_id=${now.id}`;
      const body = `changed this line in [version ${request.versions.length} of the diff](${link})`;
      world.systemNote(request, by, body, discussion);
    }
  }
}
