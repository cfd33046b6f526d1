import { copyFile, lstat, mkdir, readlink, realpath, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Git } from "./git.ts";
import { isPlainlyShareable, untrackedPaths } from "./untracked.ts";
import { isAbsent } from "./working-files.ts";

/** Fills an empty folder with the working tree. What git ignores or what is kept back, such as `.env`, stays out. */
export async function copyWorkingTree(git: Git, folder: string): Promise<void> {
  const root = await realpath(git.folder);
  const tracked = await git.records(["ls-files", "-z", "--cached"]);
  for (const path of new Set([...tracked, ...(await untrackedPaths(git)).filter(isPlainlyShareable)])) {
    const [from, to] = [join(root, path), join(folder, path)];
    const entry = await lstat(from).catch((error: unknown) => {
      if (!isAbsent(error)) throw error;
    });
    // A folder that has become a symlink leads out of the tree.
    if (!entry || (await realpath(dirname(from))) !== dirname(from)) continue;
    await mkdir(entry.isDirectory() ? to : dirname(to), { recursive: true });
    if (entry.isSymbolicLink()) await symlink(await readlink(from), to);
    else if (entry.isFile()) await copyFile(from, to);
  }
}
