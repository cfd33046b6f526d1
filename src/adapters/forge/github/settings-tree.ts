import { posix } from "node:path";
import type { Tree } from "../port.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import { LARGEST_READ_TOGETHER, readTogether } from "./blobs.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";

const FOLDERS = ["", ".github"];
const SETTINGS = /\.md$|^(reeve\.ya?ml|CODEOWNERS|\.gitattributes)$/i;
const MOST_FILES = 40;

/** The default branch. The policy and the guidance beside it come in one request, however many files they are. */
export function settingsTree(client: Client, commit: string): Tree {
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
