import { attributeIn, type Difference, differences, patchOf } from "../github/diffs.ts";
import type { Commit } from "../github/git.ts";
import type { World } from "./world.ts";

export type StoredDiff = Difference & { patch: string; lines: number; isGenerated: boolean };

const patchText = (difference: Difference) => {
  const { before, after, oldPath, path, binary } = difference;
  if (before?.sha === after?.sha) return "";
  if (binary)
    return `Binary files ${before ? `a/${oldPath}` : "/dev/null"} and ${after ? `b/${path}` : "/dev/null"} differ\n`;
  const patch = patchOf(difference);
  return patch && `${patch}\n`;
};

/** The files past the limits are left out altogether. */
export function storedDiffs({ diffLimits }: World, base: Commit, head: Commit) {
  const all = differences(base, head);
  const isGenerated = attributeIn(head, ["gitlab-generated"]);
  const files: StoredDiff[] = [];
  let total = 0;
  for (const difference of all.slice(0, diffLimits.files)) {
    const patch = patchText(difference);
    const lines = Buffer.byteLength(patch) >= diffLimits.patchBytes ? 0 : patch.split("\n").length - 1;
    total += lines;
    if (total > diffLimits.lines) break;
    files.push({ ...difference, patch, lines, isGenerated: isGenerated(difference.path) });
  }
  const overflows = files.length < all.length;
  return { files, overflows, count: `${files.length}${overflows ? "+" : ""}` };
}

/** Before 18.4, nothing says why a patch is empty. */
export function diffEntities(world: World, files: StoredDiff[], { collapses = true, unidiff = false } = {}) {
  const { patchBytes, files: mostFiles, lines: mostLines } = world.diffLimits;
  const [major, minor] = world.version.split(".").map(Number);
  let lines = 0;
  return files.map(({ path, oldPath, before, after, patch, isGenerated, binary, ...file }, index) => {
    const bytes = Buffer.byteLength(patch);
    lines += file.lines;
    const too_large = bytes >= patchBytes;
    const isOver =
      isGenerated || bytes >= patchBytes / 10 || index >= mostFiles / 10 || lines > mostLines / 10;
    const collapsed = collapses && !too_large && isOver;
    const header = `--- ${before ? `a/${oldPath}` : "/dev/null"}\n+++ ${after ? `b/${path}` : "/dev/null"}\n`;
    return {
      diff: too_large || collapsed ? "" : unidiff && patch && !binary ? header + patch : patch,
      ...((major > 18 || (major === 18 && minor >= 4)) && { collapsed, too_large }),
      new_path: path,
      old_path: oldPath,
      a_mode: before?.mode ?? "0",
      b_mode: after?.mode ?? "0",
      new_file: !before,
      renamed_file: path !== oldPath,
      deleted_file: !after,
      generated_file: isGenerated,
    };
  });
}
