import { LRUCache } from "lru-cache";
import type { ReadFile } from "../../../domain/change.ts";
import type { Sources } from "../../../domain/sources.ts";
import { algorithmOf } from "./blob-id.ts";
import { contentsOf } from "./contents.ts";
import { lazy } from "./lazy.ts";
import { isRegularMode, type TreeEntry } from "./tree-entry.ts";
import type { CommitObjects } from "./unpack.ts";

const COMMITS_KEPT = 2;
/** A server has many repositories, and the files of one commit can take much memory. */
const KEPT_MS = 10 * 60_000;

/** What a forge can tell about one commit. */
export type CommitReader = Pick<CommitObjects, "archive"> & {
  entries(): Promise<Omit<TreeEntry, "size">[]>;
  read: ReadFile;
};

/** Gives the sources of any commit, and keeps those that were asked for last. */
export function commitSources(readerAt: (commit: string) => CommitReader): (commit: string) => Sources {
  const recent = new LRUCache<string, Sources>({
    max: COMMITS_KEPT,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    memoMethod: (commit) => sourcesOf(commit, readerAt(commit)),
  });
  return (commit) => recent.memo(commit);
}

/** The tree says what the files are. The archive, which attributes can thin out or rewrite, only carries them. */
export function sourcesOf(commit: string, reader: CommitReader): Sources {
  const blobIds = lazy(async () => {
    const regular = (await reader.entries()).filter(({ mode }) => isRegularMode(mode));
    return new Map(regular.map(({ path, sha }) => [path, sha]));
  });
  return {
    paths: async () => [...(await blobIds()).keys()].sort(),
    read: reader.read,
    contents: lazy(async () => {
      const ids = await blobIds();
      const { readArchive } = await import("./archive.ts");
      const { byId, isCut } = await readArchive(await reader.archive(), algorithmOf(commit));
      return contentsOf([...ids].map(([path, id]) => [path, byId.get(id) ?? (isCut ? "no-room" : "absent")]));
    }),
  };
}
