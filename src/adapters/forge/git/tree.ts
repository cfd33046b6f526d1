import { posix } from "node:path";
import { isMedia } from "../../../domain/file-kinds.ts";
import type { Contents, Omission, Sources } from "../../../domain/sources.ts";
import type { Tree } from "../port.ts";
import { contentsOf } from "../sources/contents.ts";
import { lazy } from "../sources/lazy.ts";
import { isBinary, LARGEST_FILE, MOST_KEPT } from "../sources/limits.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Git } from "./git.ts";

type Blob = Omit<TreeEntry, "size">;

const REGULAR_FILE = /^(100\d{3}) blob ([\da-f]+)\t(.+)$/s;

export function treeAt(git: Git, commit: string): Tree & { entries(): Promise<Blob[]> } {
  const files = lazy(() => regularFiles(git, commit));
  return {
    commit,
    entries: async () => [...(await files()).values()],
    async read(path) {
      const file = (await files()).get(path);
      return file && git.bytes(["cat-file", "blob", file.sha]);
    },
    async list(folder) {
      const wanted = folder.replace(/\/$/, "") || ".";
      const paths = [...(await files()).keys()].filter((path) => posix.dirname(path) === wanted);
      return paths.map((path) => posix.basename(path));
    },
  };
}

/** Its id depends on the repository's hash function. */
export function emptyTree(git: Git): Promise<string> {
  return git.text(["hash-object", "-t", "tree", "--stdin"]);
}

/** Nothing else can be reached through it: no other commit, and not the working tree. */
export function sourcesAt(git: Git, commit: string): Sources {
  const { entries, read } = treeAt(git, commit);
  return {
    paths: async () => (await entries()).map(({ path }) => path).sort(),
    read,
    contents: lazy(async () => readBlobs(git, await entries())),
  };
}

/** Not by `git archive`, which obeys the commit's own attributes. */
async function readBlobs(git: Git, all: Blob[]): Promise<Contents> {
  const blobs = all.filter(({ path }) => !isMedia(path));
  const ask = (mode: string, asked: Blob[]) =>
    git.bytes(["cat-file", "--buffer", `${mode}=%(objectsize)`], {
      stdin: asked.map(({ sha }) => `${sha}\n`).join(""),
    });
  const sizes = String(await ask("--batch-check", blobs))
    .split("\n")
    .map(Number);
  const files = new Map<string, Uint8Array | Omission>();
  const wanted: TreeEntry[] = [];
  let room = MOST_KEPT;
  for (const [index, blob] of blobs.entries()) {
    const size = sizes[index] ?? Number.NaN;
    if (Number.isNaN(size)) files.set(blob.path, "absent");
    else if (size > Math.min(LARGEST_FILE, room))
      files.set(blob.path, size > LARGEST_FILE ? "too-large" : "no-room");
    else {
      wanted.push({ ...blob, size });
      room -= size;
    }
  }

  const output = await ask("--batch", wanted);
  let at = 0;
  for (const { path, size } of wanted) {
    const start = at + `${size}\n`.length;
    const bytes = output.subarray(start, start + size);
    files.set(path, isBinary(bytes) ? "binary" : bytes);
    at = start + size + 1;
  }
  return contentsOf(files);
}

async function regularFiles(git: Git, commit: string) {
  const files = new Map<string, Blob>();
  for (const record of await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, mode, sha, path] = REGULAR_FILE.exec(record) ?? [];
    if (mode && sha && path) files.set(path, { mode, sha, path });
  }
  return files;
}
