import type { ReadFile } from "../../domain/change.ts";
import { isMedia } from "../../domain/file-kinds.ts";
import type { Sources } from "../../domain/sources.ts";
import { lazy } from "./lazy.ts";

const COMMITS_KEPT = 2;
const SHA1_DIGITS = 40;

/** What a forge can tell about one commit. */
type CommitReader = {
  /** The blob id of every regular file, by path. */
  blobIds(): Promise<Map<string, string>>;
  read: ReadFile;
  /** A .tar.gz. */
  archive(): Promise<AsyncIterable<Uint8Array>>;
};

/** Gives the sources of any commit, and keeps those that were asked for last. */
export function commitSources(readerAt: (commit: string) => CommitReader): (commit: string) => Sources {
  const recent = new Map<string, Sources>();
  return (commit) => {
    const sources = recent.get(commit) ?? sourcesOf(commit, readerAt(commit));
    recent.delete(commit);
    recent.set(commit, sources);
    for (const old of [...recent.keys()].slice(0, -COMMITS_KEPT)) recent.delete(old);
    return sources;
  };
}

/** The tree says what the files are. The archive, which attributes can thin out or rewrite, only carries them. */
function sourcesOf(commit: string, reader: CommitReader): Sources {
  const blobIds = lazy(reader.blobIds);
  return {
    paths: async () => [...(await blobIds()).keys()].sort(),
    read: reader.read,
    contents: lazy(async () => {
      const ids = await blobIds();
      const { readArchive } = await import("./archive.ts");
      const blobs = await readArchive(
        await reader.archive(),
        commit.length > SHA1_DIGITS ? "sha256" : "sha1",
      );
      const files = new Map<string, Uint8Array>();
      let isWhole = true;
      for (const [path, id] of ids) {
        const content = blobs.get(id);
        if (content === undefined) isWhole &&= isMedia(path);
        else if (content !== "binary") files.set(path, content);
      }
      return { files, isWhole };
    }),
  };
}
