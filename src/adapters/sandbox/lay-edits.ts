import { lstatSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Edit } from "../../domain/edit.ts";
import { foldersOf, pathFault } from "../../domain/edit-path.ts";

/** Applies edits to a folder in which nothing runs yet. Rejects rather than follow a symlink. */
export async function layEdits(root: string, edits: Edit[]): Promise<void> {
  for (const { path, text } of edits) {
    const fault = pathFault(path) ?? obstacleTo(root, path);
    if (fault) throw new Error(`${JSON.stringify(path)} cannot be written: ${fault}`);
    const file = join(root, path);
    if (text === null) {
      await rm(file, { force: true });
    } else {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    }
  }
}

function obstacleTo(root: string, path: string): string | undefined {
  const entryAt = (step: string) => lstatSync(join(root, step), { throwIfNoEntry: false });
  if (foldersOf(path).some((folder) => entryAt(folder)?.isDirectory() === false)) {
    return "it leads through a symlink or a file";
  }
  return entryAt(path)?.isFile() === false ? "it is a symlink or a folder" : undefined;
}
