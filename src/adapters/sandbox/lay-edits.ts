import { lstatSync } from "node:fs";
import { chmod, mkdir, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { foldersOf, pathFault } from "../../domain/edit-path.ts";
import type { Laid } from "./port.ts";

/** Applies edits to a folder in which nothing runs yet. Rejects rather than follow a symlink. */
export async function layEdits(root: string, edits: Laid[]): Promise<void> {
  for (const { path, text, isExecutable } of edits) {
    const fault = pathFault(path) ?? obstacleTo(root, path);
    if (fault) throw new Error(`${JSON.stringify(path)} cannot be written: ${fault}`);
    const file = join(root, path);
    if (text === null) {
      await rm(file, { force: true });
      // As in git, a folder goes with its last file. Python could import an empty one.
      for (const folder of foldersOf(path).reverse()) await rmdir(join(root, folder)).catch(() => {});
    } else {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
      if (isExecutable !== undefined) await chmod(file, isExecutable ? 0o755 : 0o644);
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
