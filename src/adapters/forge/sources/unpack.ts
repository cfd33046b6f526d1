import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, ServiceError } from "../../../domain/errors.ts";
import { algorithmOf, blobId } from "./blob-id.ts";
import { UNPACKED } from "./limits.ts";
import { isRegularMode, LINK_MODE, mayBePath, type TreeEntry } from "./tree-entry.ts";

export type CommitObjects = {
  entries(): Promise<TreeEntry[]>;
  /** A .tar.gz. */
  archive(): Promise<AsyncIterable<Uint8Array>>;
  /** The content of each, in any order. */
  blobs(entries: TreeEntry[]): AsyncIterable<Uint8Array>;
};

const LONGEST_LINK = 4096;

const isBlob = ({ mode }: TreeEntry) => isRegularMode(mode) || mode === LINK_MODE;
const mebibytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20)} MiB`;

/**
 * Names and modes come from the tree, and content is known by its hash. So what attributes left out of
 * the archive, or rewrote in it, is noticed and fetched by itself.
 */
export async function unpack(commit: string, objects: CommitObjects, folder: string): Promise<void> {
  const refusal = (reason: string, cause?: unknown) =>
    new ServiceError({
      message: `Commit ${commit} cannot be checked out: ${reason}.`,
      transient: false,
      cause,
    });
  try {
    if ((await readdir(folder)).length > 0) throw refusal(`${folder} is not empty`);
    const entries = await objects.entries();
    const reason = reasonToRefuse(entries);
    if (reason) throw refusal(reason);

    const checkout = await startCheckout(commit, entries, folder);
    const { archivedFiles } = await import("./archive.ts");
    for await (const bytes of archivedFiles(await objects.archive())) await checkout.place(bytes);
    if (checkout.missing().length > UNPACKED.outsideArchive) {
      throw refusal(`its archive lacks over ${UNPACKED.outsideArchive} files. Mark fewer as export-ignore`);
    }
    for await (const bytes of objects.blobs(checkout.missing())) await checkout.place(bytes);
    const [lost] = checkout.missing();
    if (lost) throw refusal(`the forge did not give the content of ${JSON.stringify(lost.path)}`);
    await checkout.makeLinks();
  } catch (error) {
    throw error instanceof ServiceError ? error : refusal(messageOf(error), error);
  }
}

function reasonToRefuse(entries: TreeEntry[]): string | undefined {
  if (entries.length > UNPACKED.files)
    return `it has ${entries.length} files, and the limit is ${UNPACKED.files}`;
  const bytes = entries.filter(isBlob).reduce((sum, { size }) => sum + size, 0);
  if (bytes > UNPACKED.bytes)
    return `it holds ${mebibytes(bytes)}, and the limit is ${mebibytes(UNPACKED.bytes)}`;
  for (const { path, mode, size } of entries) {
    const name = JSON.stringify(path);
    if (!mayBePath(path)) return `git allows no file named ${name}`;
    if (mode === LINK_MODE && size > LONGEST_LINK) return `the link ${name} is too long`;
    if (size > UNPACKED.fileBytes)
      return `${name} is over the limit of ${mebibytes(UNPACKED.fileBytes)} for a file`;
  }
  return undefined;
}

/** Folders come first and links last, and nothing is replaced: so no write can pass through a link. */
async function startCheckout(commit: string, entries: TreeEntry[], root: string) {
  // As in git, a submodule is an empty folder.
  const folders = new Set(entries.map((entry) => (isBlob(entry) ? dirname(entry.path) : entry.path)));
  for (const folder of folders) await mkdir(join(root, folder), { recursive: true });

  const wanted = new Map<string, TreeEntry[]>();
  for (const entry of entries.filter(isBlob)) {
    const alike = wanted.get(entry.sha) ?? [];
    alike.push(entry);
    wanted.set(entry.sha, alike);
  }
  const links = new Map<string, Buffer>();
  let written = 0;
  return {
    /** One entry for each content that has not come yet. */
    missing: () => [...wanted.values()].flatMap((alike) => alike.slice(0, 1)),
    async place(bytes: Uint8Array) {
      const id = blobId(algorithmOf(commit), bytes);
      for (const { path, mode } of wanted.get(id) ?? []) {
        // Not every forge tells sizes beforehand.
        written += bytes.length;
        if (written > UNPACKED.bytes)
          throw new Error(`it holds more than the limit of ${mebibytes(UNPACKED.bytes)}`);
        if (mode === LINK_MODE) links.set(path, Buffer.from(bytes));
        else
          await writeFile(join(root, path), bytes, { flag: "wx", mode: mode === "100755" ? 0o755 : 0o644 });
      }
      wanted.delete(id);
    },
    async makeLinks() {
      for (const [path, target] of links) await symlink(target, join(root, path));
    },
  };
}
