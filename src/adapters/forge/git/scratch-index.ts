import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Git } from "./git.ts";
import { isAbsent } from "./working-files.ts";

/** Runs git on a copy of the index, with a folder of its own for new objects: the repository is only read. */
export async function withScratchIndex<T>(git: Git, work: (scratch: Git) => Promise<T>): Promise<T> {
  const inGitFolder = async (name: string) =>
    resolve(git.folder, await git.text(["rev-parse", "--git-path", name]));
  const folder = await mkdtemp(join(tmpdir(), "reeve-"));
  const [index, objects] = [join(folder, "index"), join(folder, "objects")];
  try {
    await mkdir(objects);
    await copyIndex(await inGitFolder("index"), index);
    return await work(
      new Git(git.folder, {
        GIT_INDEX_FILE: index,
        GIT_OBJECT_DIRECTORY: objects,
        // Quoted, as a bare colon would split the path in two.
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(await inGitFolder("objects")),
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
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
