import { z } from "zod";
import type { ReadFile } from "../../../domain/change.ts";
import { Folders, isFolder, isRegular } from "../sources/folders.ts";
import { UNPACKED } from "../sources/limits.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { faultOf } from "./replies.ts";

const Listed = z.object({ id: z.string(), name: z.string(), path: z.string(), mode: z.string() });

type Place = { commit: string; path: string };

/** GitLab tells no sizes in a tree. */
const entryOf = ({ id, mode }: z.infer<typeof Listed>, path: string) => ({ path, mode, sha: id, size: 0 });

export class Objects extends Folders {
  readonly #client: Client;

  constructor(client: Client) {
    // GitLab lists a folder by a commit and a path, so each tree's id is kept with a place where it was seen.
    const places = new Map<string, Place>();
    super(async (id) => {
      const { commit, path } = places.get(id) ?? { commit: id, path: "" };
      const listed = await readTree(client, commit, path && `&path=${encodeURIComponent(path)}`);
      for (const one of listed)
        if (Number(one.mode) === 40000) places.set(one.id, { commit, path: one.path });
      return listed.map((one) => entryOf(one, one.name));
    });
    this.#client = client;
  }

  async regularFile(commit: string, path: string): Promise<TreeEntry | undefined> {
    const entry = await this.anythingAt(commit, path);
    return entry && isRegular(entry) ? entry : undefined;
  }

  /** Undefined if it is longer than `maxBytes`. */
  async content({ sha }: Pick<TreeEntry, "sha">, maxBytes = UNPACKED.fileBytes): Promise<Buffer | undefined> {
    const reply = await this.#client.send({ method: "GET", path: `repository/blobs/${sha}/raw`, maxBytes });
    if (!reply.ok) throw faultOf(reply);
    return reply.bytes;
  }

  readerAt(commit: string): ReadFile {
    return async (path) => {
      const file = await this.regularFile(commit, path);
      return file && this.content(file);
    };
  }

  /** Every file, symlink and submodule, or those below a folder. */
  async leaves(commit: string, folder = ""): Promise<TreeEntry[]> {
    if (folder && !(await this.anythingAt(commit, folder))) return [];
    const below = folder && `&path=${encodeURIComponent(folder)}`;
    const listed = await readTree(this.#client, commit, `&recursive=true${below}`);
    return listed.map((one) => entryOf(one, one.path)).filter((entry) => !isFolder(entry));
  }
}

function readTree(client: Client, commit: string, query: string) {
  return client.list(`repository/tree?ref=${encodeURIComponent(commit)}&pagination=keyset${query}`, Listed);
}
