import { setImmediate } from "node:timers/promises";
import type { Contents, Omission, Sources } from "../../../domain/sources.ts";
import { contentsOf } from "../sources/contents.ts";
import { lazy } from "../sources/lazy.ts";
import type { Git } from "./git.ts";
import { isPlainlyShareable, untrackedPaths } from "./untracked.ts";
import { readWorkingFile, regularFileTest, textReader } from "./working-files.ts";

const FILES_IN_ONE_TURN = 1_000;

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
  return new Set(listed.filter(regularFileTest(git.folder)).sort());
}

async function readTexts(root: string, paths: Set<string>): Promise<Contents> {
  const read = textReader();
  const all: [string, Uint8Array | Omission][] = [];
  for (const path of paths) {
    if (all.push([path, read(`${root}/${path}`)]) % FILES_IN_ONE_TURN === 0) await setImmediate();
  }
  return contentsOf(all);
}
