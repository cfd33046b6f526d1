import { copyFile, mkdir, stat, utimes } from "node:fs/promises";
import { join, resolve } from "node:path";
import { inScratchFolder } from "../../../domain/scratch-folder.ts";
import { Git } from "./git.ts";
import { isAbsent } from "./working-files.ts";

/** Runs git on a copy of the index, with a folder of its own for new objects: the repository is only read. */
export function withScratchIndex<T>(git: Git, work: (scratch: Git) => Promise<T>): Promise<T> {
  const inGitFolder = async (name: string) =>
    resolve(git.folder, await git.text(["rev-parse", "--git-path", name]));
  return inScratchFolder("index", async (folder) => {
    const [index, objects] = [join(folder, "index"), join(folder, "objects")];
    await mkdir(objects);
    await copyIndex(await inGitFolder("index"), index);
    return work(
      new Git(git.folder, {
        GIT_INDEX_FILE: index,
        GIT_OBJECT_DIRECTORY: objects,
        // Quoted, as a bare colon would split the path in two.
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(await inGitFolder("objects")),
      }),
    );
  });
}

async function copyIndex(from: string, to: string): Promise<void> {
  try {
    const { atime, mtime } = await stat(from);
    await copyFile(from, to);
    // Git rereads the files that are as new as the index. A newer copy would hide an edit made in that instant.
    await utimes(to, atime, mtime);
  } catch (error) {
    if (!isAbsent(error)) throw error;
  }
}
