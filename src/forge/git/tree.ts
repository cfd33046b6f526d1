import { posix } from "node:path";
import type { Tree } from "../port.ts";
import type { Git } from "./git.ts";

const REGULAR_FILE = /^100\d{3} blob ([\da-f]+)\t(.+)$/s;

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

async function blobsByPath(git: Git, commit: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  for (const record of await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, blob, path] = REGULAR_FILE.exec(record) ?? [];
    if (blob && path) blobs.set(path, blob);
  }
  return blobs;
}
