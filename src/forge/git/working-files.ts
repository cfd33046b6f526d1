import { createReadStream } from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

export function isAbsent(error: unknown): boolean {
  return error instanceof Error && "code" in error && ABSENT.includes(String(error.code));
}

/** A regular file of the working tree, or its start. Never reads through a symlink, or outside the tree. */
export async function readWorkingFile(
  root: string,
  path: string,
  maxBytes = Number.POSITIVE_INFINITY,
): Promise<Uint8Array | undefined> {
  if (path.includes("\0") || path.split(/[/\\]/).some((part) => /^\.(\.|git)$/i.test(part))) return undefined;
  const file = join(await realpath(root), path);
  try {
    if ((await realpath(file)) !== file || !(await lstat(file)).isFile()) return undefined;
    return await buffer(createReadStream(file, { end: maxBytes - 1 }));
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}
