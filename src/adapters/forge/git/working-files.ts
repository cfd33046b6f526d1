import {
  closeSync,
  constants,
  createReadStream,
  type Dirent,
  openSync,
  readdirSync,
  readSync,
} from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Omission } from "../../../domain/sources.ts";
import { isBinary, LARGEST_FILE, MOST_KEPT } from "../sources/limits.ts";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];
const BLOCK_BYTES = 8 * LARGEST_FILE;
const FIRST_READ_BYTES = 2 ** 16;

export function isAbsent(error: unknown): boolean {
  return error instanceof Error && "code" in error && ABSENT.includes(String(error.code));
}

function ifAbsent(error: unknown): undefined {
  if (isAbsent(error)) return undefined;
  throw error;
}

/** Where a regular file of the working tree is. Never through a symlink, or outside the tree. */
async function workingFile(root: string, path: string): Promise<string | undefined> {
  if (path.includes("\0") || path.split(/[/\\]/).some((part) => /^\.(\.|git)$/i.test(part))) return undefined;
  const file = join(await realpath(root), path);
  if ((await realpath(file).catch(ifAbsent)) !== file) return undefined;
  return (await lstat(file).catch(ifAbsent))?.isFile() ? file : undefined;
}

/** The content of such a file, or its start. */
export async function readWorkingFile(
  root: string,
  path: string,
  maxBytes = Number.POSITIVE_INFINITY,
): Promise<Uint8Array | undefined> {
  const file = await workingFile(root, path);
  if (file === undefined) return undefined;
  return buffer(createReadStream(file, { end: maxBytes - 1 })).catch(ifAbsent);
}

/** The same test for many files. It reads each folder once, and follows no symlink on the way down. */
export function regularFileTest(root: string): (path: string) => boolean {
  const folders = new Map<string, Map<string, Dirent>>();
  function entryAt(path: string): Dirent | undefined {
    const slash = path.lastIndexOf("/");
    const folder = path.slice(0, Math.max(0, slash));
    const entries = folders.get(folder) ?? entriesOf(folder);
    folders.set(folder, entries);
    return entries.get(path.slice(slash + 1));
  }
  function entriesOf(folder: string): Map<string, Dirent> {
    if (folder !== "" && !entryAt(folder)?.isDirectory()) return new Map();
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    return new Map(entries.filter(({ name }) => !/^\.git$/i.test(name)).map((entry) => [entry.name, entry]));
  }
  return (path) => entryAt(path)?.isFile() === true;
}

/**
 * Reads many files into a few blocks of memory, up to the limits. It is synchronous because a promise for each
 * system call costs ten times as much as the call.
 */
export function textReader(): (file: string) => Uint8Array | Omission {
  let block = Buffer.alloc(0);
  let [used, kept] = [0, 0];
  return (file) => {
    if (block.length - used <= LARGEST_FILE) [block, used] = [Buffer.allocUnsafeSlow(BLOCK_BYTES), 0];
    const content = readInto(block, used, file);
    if (typeof content === "string") return content;
    if (kept + content.length > MOST_KEPT) return "no-room";
    kept += content.length;
    used += content.length;
    return content;
  };
}

/** A regular file gives fewer bytes than were asked for only at its end. */
function readInto(block: Buffer, at: number, file: string): Uint8Array | Omission {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const start = block.subarray(at, at + readSync(descriptor, block, at, FIRST_READ_BYTES, null));
    if (isBinary(start)) return "binary";
    if (start.length < FIRST_READ_BYTES) return start;
    const rest = readSync(descriptor, block, at + start.length, LARGEST_FILE + 1 - start.length, null);
    return start.length + rest > LARGEST_FILE ? "too-large" : block.subarray(at, at + start.length + rest);
  } catch {
    return "absent";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
