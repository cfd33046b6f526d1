import { z } from "zod";
import type { ReadFile } from "../../../domain/change.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { Folders, isFolder, isRegular, ListedEntry } from "../sources/folders.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { listOf } from "./schemas.ts";

const TreePage = z.object({ tree: listOf(ListedEntry), total_count: z.int() });
const Blob = z.object({ content: z.string().nullish(), size: z.int() });

export class Objects extends Folders {
  readonly #client: Client;

  constructor(client: Client) {
    super((id) => readTree(client, id));
    this.#client = client;
  }

  async regularFile(commit: string, path: string): Promise<TreeEntry | undefined> {
    const entry = await this.anythingAt(commit, path);
    return entry && isRegular(entry) ? entry : undefined;
  }

  /** Undefined past the server's limit on blobs, which is 10 MiB by default. */
  async content(file: Pick<TreeEntry, "sha">): Promise<Buffer | undefined> {
    const { content, size } = await this.#client.get(`git/blobs/${file.sha}`, Blob);
    const bytes = Buffer.from(content ?? "", "base64");
    return bytes.length === size ? bytes : undefined;
  }

  readerAt(commit: string): ReadFile {
    return async (path) => {
      const file = await this.regularFile(commit, path);
      return file && this.content(file);
    };
  }

  /** Every file, symlink and submodule. */
  async leaves(commit: string): Promise<TreeEntry[]> {
    return (await readTree(this.#client, commit, { recursive: true })).filter((entry) => !isFolder(entry));
  }
}

async function readTree(client: Client, id: string, { recursive = false } = {}): Promise<TreeEntry[]> {
  const entries = new Map<string, TreeEntry>();
  for (let page = 1; ; page++) {
    const { tree, total_count } = await client.get(
      `git/trees/${id}?page=${page}${recursive ? "&recursive=true" : ""}`,
      TreePage,
    );
    for (const entry of tree) entries.set(entry.path, entry);
    if (entries.size >= total_count) return [...entries.values()];
    if (tree.length === 0) {
      throw new ServiceError({ message: `Gitea listed only a part of the tree ${id}.`, transient: false });
    }
  }
}
