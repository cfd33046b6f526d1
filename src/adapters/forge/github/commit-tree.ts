import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Tree } from "../port.ts";
import { blobId } from "../sources/blob-id.ts";
import { byPath, Folders, isFolder, isRegular, ListedEntry } from "../sources/folders.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";

export const LARGEST_READ_TOGETHER = 64 * 1024;
const PER_QUERY = 100;

const Blobs = z.object({
  repository: z.record(z.string(), z.object({ text: z.string().nullish() }).nullable()),
});

const LARGEST_READ = 32 * 2 ** 20;
const TREES = "/repos/{owner}/{repo}/git/trees/{tree_sha}";

const Listing = z.object({ tree: z.array(ListedEntry), truncated: z.boolean() });
const Blob = z.object({ content: z.string(), encoding: z.literal("base64") });

/** Reads through git's own objects: the contents API follows symlinks, and stops at 1 MB. */
export class CommitTree implements Tree {
  readonly commit: string;
  readonly #client: Client;
  readonly #folders = new Folders((sha) => this.#listTree(sha));
  #everyFile: Map<string, TreeEntry> | undefined;

  constructor(client: Client, commit: string) {
    this.commit = commit;
    this.#client = client;
  }

  readonly read = async (path: string): Promise<Uint8Array | undefined> => {
    const entry = await this.entry(path);
    return entry && isRegular(entry) && entry.size <= LARGEST_READ ? this.content(entry) : undefined;
  };

  readonly list = (folder: string) => this.#folders.list(this.commit, folder);

  /** A file, symlink or submodule. */
  async entry(path: string): Promise<TreeEntry | undefined> {
    if (this.#everyFile) return this.#everyFile.get(path);
    const entry = await this.anythingAt(path);
    return entry && !isFolder(entry) ? entry : undefined;
  }

  /** A folder too. */
  anythingAt(path: string): Promise<TreeEntry | undefined> {
    return this.#folders.anythingAt(this.commit, path);
  }

  content({ sha }: TreeEntry): Promise<Uint8Array> {
    return readBlob(this.#client, sha);
  }

  /** Every entry by path in one request, unless the repository is too large for that. */
  async everyFile(): Promise<Map<string, TreeEntry> | undefined> {
    const { tree, truncated } = await this.#listDeep(this.commit);
    if (!truncated) this.#everyFile = byPath(tree.filter((entry) => !isFolder(entry)));
    return this.#everyFile;
  }

  /** Every file, symlink and submodule, however many they are. */
  async entries(): Promise<TreeEntry[]> {
    const entries = (await this.everyFile())?.values() ?? (await this.#inParts(this.commit, ""));
    return [...entries].filter((entry) => !isFolder(entry));
  }

  /** Everything in a tree that is too large for one listing, a folder at a time. */
  async #inParts(sha: string, prefix: string): Promise<TreeEntry[]> {
    const own = await this.#listTree(sha);
    const parts = [below(prefix, own)];
    for (const folder of own.filter(isFolder)) {
      const path = `${prefix}${folder.path}/`;
      const { tree, truncated } = await this.#listDeep(folder.sha);
      parts.push(truncated ? await this.#inParts(folder.sha, path) : below(path, tree));
    }
    return parts.flat();
  }

  #listDeep(sha: string) {
    return this.#client.get(TREES, { tree_sha: sha, recursive: "1" }, Listing);
  }

  async #listTree(sha: string): Promise<TreeEntry[]> {
    const { tree, truncated } = await this.#client.get(TREES, { tree_sha: sha }, Listing);
    if (!truncated) return tree;
    throw new ServiceError({ message: `GitHub cannot list all of the tree ${sha}.`, transient: false });
  }
}

export async function readBlob(client: Client, sha: string): Promise<Uint8Array> {
  const blob = await client.get("/repos/{owner}/{repo}/git/blobs/{file_sha}", { file_sha: sha }, Blob);
  return new Uint8Array(Buffer.from(blob.content, "base64"));
}

function below(prefix: string, entries: TreeEntry[]): TreeEntry[] {
  return entries.map((entry) => ({ ...entry, path: prefix + entry.path }));
}

/** Small text files come a hundred to a request, as an Action has only 1,000 requests an hour. */
export async function* readBlobs(client: Client, entries: TreeEntry[]): AsyncIterable<Uint8Array> {
  for (let start = 0; start < entries.length; start += PER_QUERY) {
    const batch = entries.slice(start, start + PER_QUERY);
    const small = batch.filter(({ size }) => size <= LARGEST_READ_TOGETHER);
    const texts = small.length > 1 ? await readTogether(client, small) : undefined;
    for (const { sha } of batch) yield texts?.get(sha) ?? (await readBlob(client, sha));
  }
}

/** By blob id. GraphQL gives text, so a file that it altered or could not give is under no id that is asked for. */
export async function readTogether(client: Client, entries: TreeEntry[]): Promise<Map<string, Uint8Array>> {
  const fields = entries.map(
    ({ sha }, index) => `file${index}: object(oid: ${JSON.stringify(sha)}) { ... on Blob { text } }`,
  );
  const { data } = await client.graphql(
    "the query for files",
    `query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${fields.join(" ")} } }`,
    {},
  );
  const files = Object.values(Blobs.safeParse(data).data?.repository ?? {}).map((blob) =>
    new TextEncoder().encode(blob?.text ?? ""),
  );
  return new Map(files.map((bytes) => [blobId("sha1", bytes), bytes]));
}
