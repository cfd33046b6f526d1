import type { Edit } from "../../domain/edit.ts";
import { diffOf } from "../../text/unified-diff.ts";
import { count } from "../../text/words.ts";
import type { FileEdit } from "./overlay.ts";
import type { FixTask, Workspace } from "./task.ts";

export type CheckedPatch = { edits: Edit[]; diff: string };

/** Lines say little of a patch whose lines are long. */
const CHARACTERS_PER_LINE = 1_000;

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
