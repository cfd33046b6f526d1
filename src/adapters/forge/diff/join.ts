import { addedLines, type FileChange } from "../../../domain/diff.ts";

/**
 * Joins the entries of one path: the two halves of a type change, and a series' edits to one file.
 * Entries stay apart where one entry could not say it all, as when a file is added and then deleted.
 */
export function joinRepeats(entries: FileChange[]): FileChange[] {
  const files: FileChange[] = [];
  const latest = new Map<string, FileChange>();
  for (const entry of entries) {
    const earlier = latest.get(entry.path);
    if (earlier && isTypeChange(earlier, entry)) {
      Object.assign(earlier, entry, { status: "modified", hunks: [...earlier.hunks, ...entry.hunks] });
    } else if (earlier && isFurtherEdit(earlier, entry)) {
      for (const hunk of entry.hunks) earlier.hunks.push(hunk);
      if (entry.newBlob) earlier.newBlob = entry.newBlob;
    } else {
      const file = { ...entry, hunks: [...entry.hunks] };
      files.push(file);
      latest.set(file.path, file);
    }
  }
  return files;
}

function isTypeChange(earlier: FileChange, later: FileChange): boolean {
  const replaced = earlier.status === "deleted" && later.status === "added";
  return replaced && earlier.kind !== later.kind && addedLines(earlier).length === 0;
}

function isFurtherEdit(earlier: FileChange, later: FileChange): boolean {
  const linesOnly = later.status === "modified" && later.oldMode === later.newMode && !later.withheld;
  return linesOnly && earlier.status !== "deleted" && earlier.kind === later.kind && later.kind !== "binary";
}
