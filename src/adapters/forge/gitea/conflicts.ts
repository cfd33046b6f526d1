import { structuredPatch } from "diff";
import type { PullSnapshot } from "../../../domain/pull.ts";
import type { Difference } from "../sources/folders.ts";
import { isRegular } from "../sources/folders.ts";
import type { Client } from "./client.ts";
import { Objects } from "./objects.ts";
import type { PullState } from "./pull-state.ts";

const MAX_EDIT_LENGTH = 2000;

/**
 * Gitea has one flag for a conflict, a draft and an unfinished test merge. So a conflict is reported
 * only once it is found: a place that the head and the target branch have changed in different ways.
 */
export async function readConflicts(
  client: Client,
  { pull, mergeable, mergeBase }: PullState,
): Promise<PullSnapshot["conflicts"]> {
  if (mergeable || mergeBase === pull.baseCommit) return "none";
  if (pull.state !== "open") return "unknown";
  const objects = new Objects(client);
  const ours = await objects.differences(mergeBase, pull.head);
  const theirs = await objects.differences(mergeBase, pull.baseCommit);
  const blobs = new Set([...ours.values(), ...theirs.values()].map(({ after }) => after?.sha));
  for (const [path, one] of ours) {
    const other = theirs.get(path);
    const renamed = one.before && blobs.has(one.before.sha);
    if (other && !renamed && (await filesClash(objects, one, other))) return "some";
  }
  return "unknown";
}

async function filesClash(objects: Objects, one: Difference, other: Difference): Promise<boolean> {
  if (one.after?.sha === other.after?.sha) return false;
  if (!one.before || !one.after || !other.after) return true;
  const files = [one.before, one.after, other.after];
  if (!files.every(isRegular)) return false;
  const [original, ours, theirs] = await Promise.all(files.map((file) => objects.content(file)));
  if (!original || !ours || !theirs) return false;
  if ([original, ours, theirs].some((bytes) => bytes.includes(0))) return true;
  return editsClash(original.toString("latin1"), ours.toString("latin1"), theirs.toString("latin1"));
}

/** Whether two edits of a text differ on lines that overlap or touch, which git does not merge. */
export function editsClash(original: string, ours: string, theirs: string): boolean {
  const others = editsOf(original, theirs);
  return editsOf(original, ours).some((one) =>
    others.some((other) => {
      const same = one.start === other.start && one.text === other.text;
      return !same && one.start <= other.end && other.start <= one.end;
    }),
  );
}

function editsOf(original: string, edited: string) {
  const patch = structuredPatch("", "", original, edited, "", "", {
    context: 0,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  return (patch?.hunks ?? []).map(({ oldStart, oldLines, lines }) => ({
    start: oldStart,
    end: oldStart + oldLines,
    text: lines.join("\n"),
  }));
}
