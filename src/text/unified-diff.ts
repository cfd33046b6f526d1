import { formatPatch, structuredPatch } from "diff";

/** Null stands for no file. */
type FileEdit = { path: string; original: string | null; text: string | null };

/** A git-style diff. Undefined once more than `maxLines` lines differ, so that a huge one is not worked out. */
export function diffOf(
  files: FileEdit[],
  maxLines: number,
  context = 3,
): { diff: string; characters: number } | undefined {
  let [diff, characters, room] = ["", 0, maxLines];
  for (const { path, original, text } of files) {
    const [isCreate, isDelete] = [original === null, text === null];
    const [from, to] = [isCreate ? "/dev/null" : `a/${path}`, isDelete ? "/dev/null" : `b/${path}`];
    const options = { context, maxEditLength: room };
    const patch = structuredPatch(from, to, original ?? "", text ?? "", undefined, undefined, options);
    if (!patch) return undefined;
    const changed = patch.hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]/.test(line));
    room -= changed.length;
    if (room < 0) return undefined;
    characters += changed.join("").length;
    diff += formatPatch({ ...patch, isGit: true, isCreate, isDelete });
  }
  return { diff, characters };
}
