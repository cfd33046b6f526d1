import { z } from "zod";
import { fileLink } from "../file-link.ts";
import type { Files, Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import { unpack } from "../sources/unpack.ts";
import { readBlobs } from "./blobs.ts";
import type { Client } from "./client.ts";
import { CommitTree, type Entry } from "./commit-tree.ts";
import { settingsTree } from "./settings-tree.ts";

const Newest = z.tuple([z.object({ sha: z.string() })]);

export function createFiles(client: Client, webUrl: string): Files {
  // A commit never changes, so its folders are listed once for as long as it is the tip.
  let tip: Tree | undefined;
  const readerAt = (commit: string) => {
    const tree = new CommitTree(client, commit);
    return {
      entries: () => tree.entries(),
      read: tree.read,
      archive: () => client.download("/repos/{owner}/{repo}/tarball/{ref}", { ref: commit }),
      blobs: (entries: Entry[]) => readBlobs(client, entries),
    };
  };
  return {
    async defaultBranch() {
      // With no branch named, this is the default one's history. Unlike a query, it can be conditional.
      const [{ sha }] = await client.get("/repos/{owner}/{repo}/commits", { per_page: 1 }, Newest);
      if (tip?.commit !== sha) tip = settingsTree(client, sha);
      return tip;
    },
    linkTo: (commit, path, line) => fileLink(`${webUrl}/blob/${commit}`, path, line, "plain=1"),
    sources: commitSources(readerAt),
    unpack: (commit, folder) => unpack(commit, readerAt(commit), folder),
  };
}
