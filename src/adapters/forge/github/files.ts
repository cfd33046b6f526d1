import { posix } from "node:path";
import { z } from "zod";
import { fileLink } from "../file-link.ts";
import type { Files, LandedCommit, Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import { unpack } from "../sources/unpack.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { CommitTree, LARGEST_READ_TOGETHER, readBlobs, readTogether } from "./commit-tree.ts";

const FOLDERS = ["", ".github"];
const SETTINGS = /\.md$|^(reeve\.ya?ml|CODEOWNERS|\.gitattributes)$/i;
const MOST_FILES = 40;

const COMMITS = "/repos/{owner}/{repo}/commits";

const Newest = z.tuple([z.object({ sha: z.string() })]);

const Commit = z
  .object({
    sha: z.string(),
    commit: z.object({ message: z.string(), committer: z.object({ date: z.string() }) }),
  })
  .transform(({ sha, commit }) => ({ id: sha, message: commit.message, at: commit.committer.date }));

export function createFiles(client: Client, webUrl: string): Files {
  // A commit never changes, so its folders are listed once for as long as it is the tip.
  let tip: Tree | undefined;
  const readerAt = (commit: string) => {
    const tree = new CommitTree(client, commit);
    return {
      entries: () => tree.entries(),
      read: tree.read,
      archive: () => client.download("/repos/{owner}/{repo}/tarball/{ref}", { ref: commit }),
      blobs: (entries: TreeEntry[]) => readBlobs(client, entries),
    };
  };
  return {
    async defaultBranch() {
      // With no branch named, this is the default one's history. Unlike a query, it can be conditional.
      const [{ sha }] = await client.get(COMMITS, { per_page: 1 }, Newest);
      if (tip?.commit !== sha) tip = settingsTree(client, sha);
      return tip;
    },
    async commits(branch, limit) {
      const per_page = Math.min(limit, PAGE_SIZE);
      const pages: LandedCommit[][] = [];
      while (pages.length * per_page < limit && (pages.at(-1)?.length ?? per_page) === per_page) {
        const asked = { sha: `refs/heads/${branch}`, page: pages.length + 1, per_page };
        pages.push(await client.get(COMMITS, asked, z.array(Commit)));
      }
      return pages.flat().slice(0, limit);
    },
    linkTo: (commit, path, line) => fileLink(`${webUrl}/blob/${commit}`, path, line, "plain=1"),
    sources: commitSources(readerAt),
    unpack: (commit, folder) => unpack(commit, readerAt(commit), folder),
  };
}

/** The default branch. The policy and the guidance beside it come in one request, however many files they are. */
function settingsTree(client: Client, commit: string): Tree {
  const tree = new CommitTree(client, commit);
  let fetched: Map<string, Uint8Array> | undefined;
  return {
    commit,
    list: tree.list,
    async read(path) {
      const wanted = await settingsIn(tree);
      const entry = wanted.get(path);
      if (!entry || wanted.size === 1) return tree.read(path);
      fetched ??= await readTogether(client, [...wanted.values()]);
      return fetched.get(entry.sha) ?? tree.read(path);
    },
  };
}

async function settingsIn(tree: CommitTree): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for (const folder of FOLDERS) {
    for (const name of (await tree.list(folder)).filter((one) => SETTINGS.test(one))) {
      const path = posix.join(folder, name);
      const entry = await tree.entry(path);
      if (entry && entry.size <= LARGEST_READ_TOGETHER && entries.size < MOST_FILES) entries.set(path, entry);
    }
  }
  return entries;
}
