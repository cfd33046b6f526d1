import { z } from "zod";
import type { ReadFile } from "../../../domain/change.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { isRegularMode } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { listOf } from "./schemas.ts";

const Entry = z.object({
  path: z.string(),
  mode: z.string(),
  type: z.string(),
  sha: z.string(),
  size: z.int().default(0),
});
const TreePage = z.object({ tree: listOf(Entry), total_count: z.int() });
const Blob = z.object({ content: z.string().nullish(), size: z.int() });

export type Entry = z.infer<typeof Entry>;

/** What is at a path on each side. Folders themselves never appear. */
export type Difference = { before: Entry | undefined; after: Entry | undefined };

export const isRegularFile = (entry: Entry) => isRegularMode(entry.mode);

const asFolder = (entry: Entry | undefined) => (entry?.type === "tree" ? entry.sha : undefined);
const asLeaf = (entry: Entry | undefined) => (entry?.type === "tree" ? undefined : entry);

/** Git objects, read by id alone, so that no push, symlink or branch name can change what comes back. */
export class Objects {
  readonly #client: Client;
  readonly #folders = new Map<string, Map<string, Entry>>();

  constructor(client: Client) {
    this.#client = client;
  }

  /** The entries directly in a folder of a commit; none if it is absent. */
  async entries(commit: string, folders: string[]): Promise<Map<string, Entry>> {
    let entries = await this.#folder(commit);
    for (const name of folders) entries = await this.#folder(asFolder(entries.get(name)));
    return entries;
  }

  async anythingAt(commit: string, path: string): Promise<Entry | undefined> {
    const names = path.split("/");
    return (await this.entries(commit, names.slice(0, -1))).get(names.at(-1) ?? "");
  }

  async regularFile(commit: string, path: string): Promise<Entry | undefined> {
    const entry = await this.anythingAt(commit, path);
    return entry && isRegularFile(entry) ? entry : undefined;
  }

  /** Undefined past the server's limit on blobs, which is 10 MiB by default. */
  async content(file: Pick<Entry, "sha">): Promise<Buffer | undefined> {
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
  async leaves(commit: string): Promise<Entry[]> {
    const entries = await readTree(this.#client, commit, { recursive: true });
    return [...entries.values()].filter(asLeaf);
  }

  /** Every path that differs between two commits. */
  async differences(from: string, to: string): Promise<Map<string, Difference>> {
    const found = new Map<string, Difference>();
    for await (const [path, difference] of this.eachDifference(from, to)) found.set(path, difference);
    return found;
  }

  /** Only folders that differ are opened, and only as they are needed. */
  async *eachDifference(from: string, to: string): AsyncGenerator<[string, Difference]> {
    const folders: { prefix: string; old?: string; now?: string }[] = [{ prefix: "", old: from, now: to }];
    for (const { prefix, old, now } of folders) {
      const [olds, nows] = await Promise.all([this.#folder(old), this.#folder(now)]);
      for (const name of new Set([...olds.keys(), ...nows.keys()])) {
        const [was, is] = [olds.get(name), nows.get(name)];
        if (was?.sha === is?.sha && was?.mode === is?.mode) continue;
        if (asLeaf(was) || asLeaf(is)) yield [prefix + name, { before: asLeaf(was), after: asLeaf(is) }];
        if (asFolder(was) || asFolder(is)) {
          folders.push({ prefix: `${prefix}${name}/`, old: asFolder(was), now: asFolder(is) });
        }
      }
    }
  }

  async #folder(id: string | undefined): Promise<Map<string, Entry>> {
    if (id === undefined) return new Map();
    const entries = this.#folders.get(id) ?? (await readTree(this.#client, id));
    this.#folders.set(id, entries);
    return entries;
  }
}

async function readTree(client: Client, id: string, { recursive = false } = {}): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (let page = 1; ; page++) {
    const { tree, total_count } = await client.get(
      `git/trees/${id}?page=${page}${recursive ? "&recursive=true" : ""}`,
      TreePage,
    );
    for (const entry of tree) entries.set(entry.path, entry);
    if (entries.size >= total_count) return entries;
    if (tree.length === 0) {
      throw new ServiceError({ message: `Gitea listed only a part of the tree ${id}.`, transient: false });
    }
  }
}
