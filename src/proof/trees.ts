import { cp, mkdir } from "node:fs/promises";
import type { Laid, Unpack } from "../adapters/sandbox/port.ts";
import type { Change } from "../domain/change.ts";
import { pathsOf } from "../domain/diff.ts";
import { inScratchFolder } from "../domain/scratch-folder.ts";
import { Unfinished } from "./runs.ts";

/** Each may cost the forge a request. */
const MAX_FILES = 300;

/** The edits that turn a change's head back into its base. */
export async function undoing({ diff, readBefore }: Pick<Change, "diff" | "readBefore">): Promise<Laid[]> {
  const cannot = (why: string) => new Unfinished(`The old code cannot be laid out, since the change ${why}.`);
  if (diff.truncated !== undefined || diff.files.length > MAX_FILES) throw cannot("has too many files");
  if (diff.files.some(({ kind }) => kind === "symlink" || kind === "submodule"))
    throw cannot("touches a symlink or a submodule");
  const restored = new Map<string, Laid>();
  for (const file of diff.files.filter(({ status }) => status !== "added" && status !== "copied")) {
    const path = pathsOf(file).at(-1) ?? file.path;
    const text = await readBefore(path);
    if (!text) throw cannot("touches a file that could not be read");
    restored.set(path, { path, text, ...(file.oldMode && { isExecutable: file.oldMode === "100755" }) });
  }
  const added = diff.files.filter(({ path }) => !restored.has(path));
  // Deletions come first, since a file may have become a folder.
  return [...added.map(({ path }) => ({ path, text: null })), ...restored.values()];
}

/** Unpacks at most once for all of `work`. So a forge is asked once, and every run sees the same working tree. */
export function withOneCopy<T>(unpack: Unpack, work: (unpack: Unpack) => Promise<T>): Promise<T> {
  return inScratchFolder("proof", (scratch) => {
    const kept = `${scratch}/head`;
    let unpacked: Promise<void> | undefined;
    return work(async (folder) => {
      unpacked ??= mkdir(kept).then(() => unpack(kept));
      await unpacked;
      await cp(kept, folder, { recursive: true, verbatimSymlinks: true });
    });
  });
}
