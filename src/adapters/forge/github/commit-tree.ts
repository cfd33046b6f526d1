import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { baseName } from "../../../domain/file-kinds.ts";
import type { Tree } from "../port.ts";
import { isRegularMode } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";

const LARGEST_READ = 32 * 2 ** 20;
const TREES = "/repos/{owner}/{repo}/git/trees/{tree_sha}";

const Entry = z.object({ path: z.string(), mode: z.string(), sha: z.string(), size: z.number().default(0) });
export type Entry = z.infer<typeof Entry>;

const Listing = z.object({ tree: z.array(Entry), truncated: z.boolean() });
const Blob = z.object({ content: z.string(), encoding: z.literal("base64") });

const isRegular = (entry: Entry) => isRegularMode(entry.mode);
const isFolder = (entry: Entry) => Number(entry.mode) === 40000;
const parentOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** Reads through git's own objects: the contents API follows symlinks, and stops at 1 MB. */
export class CommitTree implements Tree {
  readonly commit: string;
  readonly #client: Client;
  readonly #folders = new Map<string, Map<string, Entry>>();
  #everyFile: Map<string, Entry> | undefined;

  constructor(client: Client, commit: string) {
    this.commit = commit;
    this.#client = client;
  }

  readonly read = async (path: string): Promise<Uint8Array | undefined> => {
    const entry = await this.entry(path);
    return entry && isRegular(entry) && entry.size <= LARGEST_READ ? this.content(entry) : undefined;
  };

  readonly list = async (folder: string): Promise<string[]> =>
    [...(await this.#folder(folder)).values()].filter(isRegular).map(({ path }) => path);

  /** A file, symlink or submodule. */
  async entry(path: string): Promise<Entry | undefined> {
    if (this.#everyFile) return this.#everyFile.get(path);
    const entry = await this.anythingAt(path);
    return entry && !isFolder(entry) ? entry : undefined;
  }

  /** A folder too. */
  async anythingAt(path: string): Promise<Entry | undefined> {
    return (await this.#folder(parentOf(path))).get(baseName(path));
  }

  content({ sha }: Entry): Promise<Uint8Array> {
    return readBlob(this.#client, sha);
  }

  /** Every entry by path in one request, unless the repository is too large for that. */
  async everyFile(): Promise<Map<string, Entry> | undefined> {
    const { tree, truncated } = await this.#listDeep(this.commit);
    if (!truncated) this.#everyFile = byPath(tree.filter((entry) => !isFolder(entry)));
    return this.#everyFile;
  }

  /** Every file, symlink and submodule, however many they are. */
  async entries(): Promise<Entry[]> {
    const entries = (await this.everyFile())?.values() ?? (await this.#inParts(this.commit, ""));
    return [...entries].filter((entry) => !isFolder(entry));
  }

  /** Everything in a tree that is too large for one listing, a folder at a time. */
  async #inParts(sha: string, prefix: string): Promise<Entry[]> {
    const own = await this.#listTree(sha, prefix);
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

  async #folder(path: string): Promise<Map<string, Entry>> {
    const entries = this.#folders.get(path) ?? byPath(await this.#listFolder(path));
    this.#folders.set(path, entries);
    return entries;
  }

  async #listFolder(path: string): Promise<Entry[]> {
    const own = path === "" ? undefined : await this.anythingAt(path);
    if (path !== "" && !(own && isFolder(own))) return [];
    return this.#listTree(own?.sha ?? this.commit, path);
  }

  async #listTree(sha: string, path: string): Promise<Entry[]> {
    const { tree, truncated } = await this.#client.get(TREES, { tree_sha: sha }, Listing);
    if (!truncated) return tree;
    throw new ServiceError({ message: `GitHub cannot list all of the folder /${path}.`, transient: false });
  }
}

export async function readBlob(client: Client, sha: string): Promise<Uint8Array> {
  const blob = await client.get("/repos/{owner}/{repo}/git/blobs/{file_sha}", { file_sha: sha }, Blob);
  return new Uint8Array(Buffer.from(blob.content, "base64"));
}

function below(prefix: string, entries: Entry[]): Entry[] {
  return entries.map((entry) => ({ ...entry, path: prefix + entry.path }));
}

function byPath(entries: Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.path, entry]));
}
