import { isUtf8 } from "node:buffer";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../../adapters/model/edit-tools.ts";
import type { Unpack } from "../../adapters/sandbox/port.ts";
import type { Edit } from "../../domain/edit.ts";
import { foldedPath, foldersOf } from "../../domain/edit-path.ts";
import { inScratchFolder } from "../../domain/scratch-folder.ts";
import type { Sources } from "../../domain/sources.ts";

/** An edit, with the text that it replaces. Null is no file. */
export type FileEdit = Edit & { original: string | null };

type Base = {
  sources: Sources;
  /** The commit's symlinks and submodules. Asked for only when a file is to be added. */
  links(): Promise<string[]>;
  forbidden(path: string): string | undefined;
};

const MAX_FILE_BYTES = 1_000_000;
const NOT_TEXT = /[\0\p{Cs}]/u;

/** The scratch checkout: edits held in memory over a commit. No edit that is refused ever enters it. */
export class Overlay implements Checkout {
  readonly #base: Base;
  readonly #edits = new Map<string, FileEdit>();
  #links: string[] | undefined;

  constructor(base: Base) {
    this.#base = base;
  }

  readonly sources: Sources = {
    paths: async () => {
      const paths = new Set([...(await this.#base.sources.paths()), ...this.#edits.keys()]);
      return [...paths].filter((path) => this.#edits.get(path)?.text !== null).sort();
    },
    read: async (path) => {
      const edit = this.#edits.get(path);
      if (!edit) return this.#base.sources.read(path);
      return edit.text === null ? undefined : Buffer.from(edit.text);
    },
    contents: async () => {
      const original = await this.#base.sources.contents();
      const [files, leftOut] = [new Map(original.files), new Map(original.leftOut)];
      for (const { path, text } of this.#edits.values()) {
        leftOut.delete(path);
        if (text === null) files.delete(path);
        else files.set(path, Buffer.from(text));
      }
      return { files, leftOut };
    },
  };

  /** By path. A file that is as it was has none. */
  edits(): FileEdit[] {
    return [...this.#edits.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
  }

  async open(path: string): ReturnType<Checkout["open"]> {
    const edit = this.#edits.get(path);
    if (edit) return edit;
    const { sources, forbidden } = this.#base;
    const fault = forbidden(path);
    if (fault) return { refusal: fault };

    const files = await sources.paths();
    if (files.includes(path)) {
      const original = editableText(await sources.read(path));
      if (original === undefined) return { refusal: "only UTF-8 text files of up to 1 MB can be changed" };
      return { original, text: original };
    }
    this.#links ??= await this.#base.links();
    const refusal = clashOf(path, [...files, ...this.#edits.keys()], this.#links);
    return refusal ? { refusal } : { original: null, text: null };
  }

  async save(path: string, text: string | null): Promise<string | undefined> {
    const file = await this.open(path);
    if ("refusal" in file) return file.refusal;
    if (text !== null && (NOT_TEXT.test(text) || Buffer.byteLength(text) > MAX_FILE_BYTES)) {
      return "a file must be text of up to 1 MB";
    }
    if (text === file.original) this.#edits.delete(path);
    else this.#edits.set(path, { path, text, original: file.original });
    return undefined;
  }
}

/** The same files, as if those that match were not there. */
export function without(matches: (path: string) => unknown, sources: Sources): Sources {
  return {
    paths: async () => (await sources.paths()).filter((path) => !matches(path)),
    read: async (path) => (matches(path) ? undefined : sources.read(path)),
    async contents() {
      const { files, leftOut } = await sources.contents();
      const rest = <Value>(all: ReadonlyMap<string, Value>) =>
        new Map([...all].filter(([path]) => !matches(path)));
      return { files: rest(files), leftOut: rest(leftOut) };
    },
  };
}

/** Undefined unless writing the text back gives the same bytes. */
function editableText(bytes: Uint8Array | undefined): string | undefined {
  if (!bytes || bytes.length > MAX_FILE_BYTES || bytes.includes(0) || !isUtf8(bytes)) return undefined;
  return Buffer.from(bytes).toString();
}

/** Why a new file has no room beside these. Deleted files count, since the tests also run without the fix. */
function clashOf(path: string, files: string[], links: string[]): string | undefined {
  const steps = new Map([...foldersOf(path), path].map((step) => [foldedPath(step), step]));
  if (links.some((link) => steps.has(foldedPath(link)))) {
    return "the path is a symlink or a submodule, or leads through one";
  }
  if (files.some((file) => steps.get(foldedPath(file)) === file)) return "a folder of the path is a file";
  for (const taken of new Set([...files, ...links].flatMap((file) => [...foldersOf(file), file]))) {
    const step = steps.get(foldedPath(taken));
    if (step !== undefined && step !== taken)
      return "the path differs from another only in letter case or spelling";
    if (taken === path) return "the path is a folder";
  }
  return undefined;
}

/** A commit's symlinks and submodules, which its `Sources` leave out. A submodule unpacks as an empty folder. */
export function linksIn(unpack: Unpack): Promise<string[]> {
  return inScratchFolder("links", async (root) => {
    await unpack(root);
    const links: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      const entries = await readdir(join(root, folder), { withFileTypes: true });
      if (folder !== "" && entries.length === 0) links.push(folder.slice(0, -1));
      for (const entry of entries) {
        if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
        else if (!entry.isFile()) links.push(folder + entry.name);
      }
    }
    return links;
  });
}
