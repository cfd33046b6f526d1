import type { Sources } from "../../../domain/sources.ts";
import { lazy } from "../sources/lazy.ts";
import { isBinary, LARGEST_FILE, MOST_KEPT, MOST_READ } from "../sources/limits.ts";
import type { Git } from "./git.ts";
import { isPlainlyShareable, untrackedPaths } from "./untracked.ts";
import { readWorkingFile, workingFile } from "./working-files.ts";

/** What a model may look up: the tracked files, and those untracked ones that are plainly shareable. */
export function workingSources(git: Git): Sources {
  const paths = lazy(() => regularFiles(git));
  return {
    paths: async () => [...(await paths())],
    read: async (path) => ((await paths()).has(path) ? readWorkingFile(git.folder, path) : undefined),
    contents: lazy(async () => readTexts(git.folder, await paths())),
  };
}

async function regularFiles(git: Git): Promise<Set<string>> {
  const tracked = await git.records(["ls-files", "-z", "--cached"]);
  const listed = [...tracked, ...(await untrackedPaths(git)).filter(isPlainlyShareable)];
  const found = await Promise.all(listed.map((path) => workingFile(git.folder, path)));
  return new Set(listed.filter((_, index) => found[index]).sort());
}

async function readTexts(root: string, paths: Set<string>): ReturnType<Sources["contents"]> {
  const files = new Map<string, Uint8Array>();
  let [read, kept, isWhole] = [0, 0, true];
  for (const path of paths) {
    if (read > MOST_READ || kept > MOST_KEPT) return { files, isWhole: false };
    const bytes = await readWorkingFile(root, path, LARGEST_FILE + 1);
    read += bytes?.length ?? 0;
    if (!bytes || isBinary(bytes)) continue;
    if (bytes.length > LARGEST_FILE) {
      isWhole = false;
      continue;
    }
    files.set(path, bytes);
    kept += bytes.length;
  }
  return { files, isWhole };
}
