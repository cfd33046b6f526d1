import { createReadStream } from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

export function isAbsent(error: unknown): boolean {
  return error instanceof Error && "code" in error && ABSENT.includes(String(error.code));
}

function ifAbsent(error: unknown): undefined {
  if (isAbsent(error)) return undefined;
  throw error;
}

/** Where a regular file of the working tree is. Never through a symlink, or outside the tree. */
export async function workingFile(root: string, path: string): Promise<string | undefined> {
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
