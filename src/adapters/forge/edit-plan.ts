import type { Edit } from "../../domain/edit.ts";
import type { CommitOutcome } from "./port.ts";
import { refused } from "./refusals.ts";
import { isRegularMode, LINK_MODE, mayBePath } from "./sources/tree-entry.ts";

type Present = { mode: string; sha: string };

/** `before` is what the parent commit has at that path. */
export type PlannedEdit = Edit & { before: Present | undefined };

/** Left to itself, a forge would put text in the place of a folder, or make it the target of a link. */
export async function planEdits(
  edits: Edit[],
  presentAt: (path: string) => Promise<Present | undefined>,
): Promise<PlannedEdit[] | CommitOutcome> {
  const planned: PlannedEdit[] = [];
  for (const { path, text } of edits) {
    const name = JSON.stringify(path);
    if (!mayBePath(path)) return refused(`Git allows no file named ${name}. Give it another name.`);
    const before = await presentAt(path);
    if (before && !isRegularMode(before.mode) && !(before.mode === LINK_MODE && text === null)) {
      return refused(`${name} is a folder, a link or a submodule. Make that change by hand.`);
    }
    if (before || text !== null) planned.push({ path, text, before });
  }
  return planned.length > 0 ? planned : refused("The change is empty, so there is nothing to commit.");
}
