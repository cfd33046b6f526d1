import { z } from "zod";
import { isRegularMode, type TreeEntry } from "./tree-entry.ts";

export const ListedEntry = z.object({
  path: z.string(),
  mode: z.string(),
  sha: z.string(),
  size: z.number().default(0),
});

export const isRegular = (entry: TreeEntry) => isRegularMode(entry.mode);
export const isFolder = (entry: TreeEntry | undefined) => Number(entry?.mode) === 40000;
export const folderId = (entry: TreeEntry | undefined) => (isFolder(entry) ? entry?.sha : undefined);
export const byPath = (entries: TreeEntry[]) => new Map(entries.map((entry) => [entry.path, entry]));

/** What is at a path on each side. Folders themselves never appear. */
export type Difference = { before: TreeEntry | undefined; after: TreeEntry | undefined };

const asLeaf = (entry: TreeEntry | undefined) => (isFolder(entry) ? undefined : entry);

/** Git's trees, read once each and by id alone, so that no push, symlink or branch name can change what comes back. */
export class Folders {
  readonly #readTree: (id: string) => Promise<TreeEntry[]>;
  readonly #known = new Map<string, Map<string, TreeEntry>>();

  constructor(readTree: (id: string) => Promise<TreeEntry[]>) {
    this.#readTree = readTree;
  }

  /** The entries directly in a tree, or in a commit's root, by name. */
  async entriesOf(id: string | undefined): Promise<Map<string, TreeEntry>> {
    if (id === undefined) return new Map();
    const entries = this.#known.get(id) ?? byPath(await this.#readTree(id));
    this.#known.set(id, entries);
    return entries;
  }

  /** A file, symlink, submodule or folder. */
  async anythingAt(commit: string, path: string): Promise<TreeEntry | undefined> {
    const [first = "", ...rest] = path.split("/");
    let entry = (await this.entriesOf(commit)).get(first);
    for (const name of rest) entry = (await this.entriesOf(folderId(entry))).get(name);
    return entry;
  }

  /** Names of the regular files directly in a folder; none if it is absent. */
  async list(commit: string, folder: string): Promise<string[]> {
    const path = folder.split("/").filter(Boolean).join("/");
    const entries = await this.entriesOf(path ? folderId(await this.anythingAt(commit, path)) : commit);
    return [...entries.values()].filter(isRegular).map((entry) => entry.path);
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
      const [olds, nows] = await Promise.all([this.entriesOf(old), this.entriesOf(now)]);
      for (const name of new Set([...olds.keys(), ...nows.keys()])) {
        const [was, is] = [olds.get(name), nows.get(name)];
        if (was?.sha === is?.sha && was?.mode === is?.mode) continue;
        if (asLeaf(was) || asLeaf(is)) yield [prefix + name, { before: asLeaf(was), after: asLeaf(is) }];
        if (folderId(was) || folderId(is)) {
          folders.push({ prefix: `${prefix}${name}/`, old: folderId(was), now: folderId(is) });
        }
      }
    }
  }
}
