import { posix } from "node:path";
import { Readable } from "node:stream";
import type { Sources } from "../../../domain/sources.ts";
import type { Tree } from "../port.ts";
import { type CommitReader, sourcesOf } from "../sources/commit-sources.ts";
import { lazy } from "../sources/lazy.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Git } from "./git.ts";

const REGULAR_FILE = /^(100\d{3}) blob ([\da-f]+)\t(.+)$/s;

export function treeAt(git: Git, commit: string): Tree & Pick<CommitReader, "entries"> {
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
  const archive = async () => Readable.from([await git.bytes(["archive", "--format=tar.gz", "-1", commit])]);
  return sourcesOf(commit, { ...treeAt(git, commit), archive });
}

async function regularFiles(git: Git, commit: string) {
  const files = new Map<string, Omit<TreeEntry, "size">>();
  for (const record of await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, mode, sha, path] = REGULAR_FILE.exec(record) ?? [];
    if (mode && sha && path) files.set(path, { mode, sha, path });
  }
  return files;
}
