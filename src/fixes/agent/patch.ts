import { formatPatch, structuredPatch } from "diff";
import type { Edit } from "../../domain/edit.ts";
import { count } from "../../text/words.ts";
import type { FileEdit } from "./overlay.ts";
import type { FixTask, Workspace } from "./task.ts";

export type CheckedPatch = { edits: Edit[]; diff: string };

/** Lines say little of a patch whose lines are long. */
const CHARACTERS_PER_LINE = 1_000;

/** A git-style diff. Undefined once more than `maxLines` lines differ, so that a huge one is not worked out. */
export function diffOf(
  files: FileEdit[],
  maxLines: number,
): { diff: string; characters: number } | undefined {
  let [diff, characters, room] = ["", 0, maxLines];
  for (const { path, original, text } of files) {
    const [isCreate, isDelete] = [original === null, text === null];
    const [from, to] = [isCreate ? "/dev/null" : `a/${path}`, isDelete ? "/dev/null" : `b/${path}`];
    const options = { context: 3, maxEditLength: room };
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

/** The patch, if plain code finds nothing that forbids it. Its paths were checked as it was written. */
export async function checkedPatch(
  files: FileEdit[],
  { maxFiles, maxLines }: FixTask["settings"],
  objections: Workspace["objections"],
): Promise<CheckedPatch | { refusals: string[] }> {
  if (files.length === 0) return { refusals: ["The patch changes nothing."] };
  if (files.length > maxFiles) {
    return {
      refusals: [`The patch changes ${count(files.length, "file")}, and fix.maxFiles is ${maxFiles}.`],
    };
  }
  const made = diffOf(files, maxLines);
  if (!made || made.characters > maxLines * CHARACTERS_PER_LINE) {
    return { refusals: [`The patch is larger than the ${count(maxLines, "line")} of fix.maxLines.`] };
  }
  const patch = { edits: files.map(({ path, text }) => ({ path, text })), diff: made.diff };
  const refusals = await objections(patch);
  return refusals.length > 0 ? { refusals } : patch;
}
