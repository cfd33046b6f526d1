import { posix } from "node:path";
import { Readable } from "node:stream";
import type { Sources } from "../../../domain/sources.ts";
import type { Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Git } from "./git.ts";

const REGULAR_FILE = /^100\d{3} blob ([\da-f]+)\t(.+)$/s;
const SIZED_BLOB = /^(\d+) blob ([\da-f]+) +(\d+)\t(.+)$/s;

export function treeAt(git: Git, commit: string): Tree {
  let listing: Promise<Map<string, string>> | undefined;
  const blobs = () => (listing ??= blobsByPath(git, commit));
  return {
    commit,
    async read(path) {
      const blob = (await blobs()).get(path);
      return blob === undefined ? undefined : git.bytes(["cat-file", "blob", blob]);
    },
    async list(folder) {
      const wanted = folder.replace(/\/$/, "") || ".";
      const paths = [...(await blobs()).keys()].filter((path) => posix.dirname(path) === wanted);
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
  return commitSources(() => ({
    entries: () => entriesOf(git, commit),
    read: treeAt(git, commit).read,
    archive: async () => Readable.from([await git.bytes(["archive", "--format=tar.gz", "-1", commit])]),
  }))(commit);
}

async function entriesOf(git: Git, commit: string): Promise<TreeEntry[]> {
  const records = await git.records(["ls-tree", "-r", "-z", "--long", "--full-tree", commit]);
  return records.flatMap((record) => {
    const [, mode, sha, size, path] = SIZED_BLOB.exec(record) ?? [];
    return mode && sha && path ? { mode, sha, path, size: Number(size) } : [];
  });
}

async function blobsByPath(git: Git, commit: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  for (const record of await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, blob, path] = REGULAR_FILE.exec(record) ?? [];
    if (blob && path) blobs.set(path, blob);
  }
  return blobs;
}
