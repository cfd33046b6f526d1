import { addedLines, type Diff, type FileChange } from "../domain/diff.ts";
import { isSource } from "../domain/file-kinds.ts";
import { categoryOfFiles } from "./classify.ts";

const STUB_LINES = 10;

const isNewModule = (file: FileChange) =>
  file.status === "added" && isSource(file.path) && addedLines(file).length > STUB_LINES;

/**
 * What a change calls for, by its files alone. Its title and description do not count, since the author
 * chooses them.
 */
export function scrutinyOf({ files }: Diff) {
  return {
    needsPanel: files.some(isNewModule),
    // Only docs, style sheets and version numbers get a category from their files alone.
    needsTests: categoryOfFiles(files) === undefined,
  };
}
