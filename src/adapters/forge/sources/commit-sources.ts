import { LRUCache } from "lru-cache";
import type { ReadFile } from "../../../domain/change.ts";
import type { Contents, Sources } from "../../../domain/sources.ts";
import { algorithmOf } from "./blob-id.ts";
import { contentsOf } from "./contents.ts";
import { lazy } from "./lazy.ts";
import { MOST_KEPT } from "./limits.ts";
import { isRegularMode, type TreeEntry } from "./tree-entry.ts";
import type { CommitObjects } from "./unpack.ts";

const COMMITS_KEPT = 2;
const KEPT_MS = 10 * 60_000;
/** What a file takes besides its content. */
const ENTRY_BYTES = 300;

/** One for the whole process: a server has many repositories, and the files of one commit can take much memory. */
const searched = new LRUCache<CommitReader, Contents>({
  maxSize: MOST_KEPT,
  sizeCalculation({ files }) {
    const bytes = [...files.values()].reduce((sum, { length }) => sum + length + ENTRY_BYTES, ENTRY_BYTES);
    return Math.min(bytes, MOST_KEPT);
  },
  ttl: KEPT_MS,
  ttlAutopurge: true,
});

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
  return (commit) => {
    const shared = recent.memo(commit);
    // A caller holds on to what it has loaded, so that reviews side by side do not make each other download again.
    return { ...shared, contents: lazy(shared.contents) };
  };
}

/** The tree says what the files are. The archive, which attributes can thin out or rewrite, only carries them. */
export function sourcesOf(commit: string, reader: CommitReader): Sources {
  const blobIds = lazy(async () => {
    const regular = (await reader.entries()).filter(({ mode }) => isRegularMode(mode));
    return new Map(regular.map(({ path, sha }) => [path, sha]));
  });
  let loading: Promise<Contents> | undefined;
  async function load(): Promise<Contents> {
    const ids = await blobIds();
    const { readArchive } = await import("./archive.ts");
    const { byId, isCut } = await readArchive(await reader.archive(), algorithmOf(commit));
    const missing = isCut ? "no-room" : "absent";
    const contents = contentsOf([...ids].map(([path, id]) => [path, byId.get(id) ?? missing]));
    searched.set(reader, contents);
    return contents;
  }
  return {
    paths: async () => [...(await blobIds()).keys()].sort(),
    read: reader.read,
    async contents() {
      const kept = searched.get(reader);
      if (kept) return kept;
      loading ??= load().finally(() => {
        loading = undefined;
      });
      return loading;
    },
  };
}
