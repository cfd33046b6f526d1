import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

export const LARGEST_FILE = 4 * 2 ** 20;
export const MOST_KEPT = 256 * 2 ** 20;
export const MOST_READ = 2 ** 30;
export const DOWNLOAD_TIMEOUT_MS = 120_000;
/** Of a whole checkout. What the archive lacks has to be asked for file by file. */
export const UNPACKED = { files: 100_000, bytes: 2 ** 30, fileBytes: 100 * 2 ** 20, outsideArchive: 10_000 };
/** How far git looks for a zero byte. */
export const SNIFFED_BYTES = 8_000;

/** Git's test for a binary file. */
export const hasZeroByte = (bytes: Uint8Array) =>
  (bytes.length > SNIFFED_BYTES ? bytes.subarray(0, SNIFFED_BYTES) : bytes).includes(0);

/** By git's test, except that UTF-16 with its byte order mark is text. */
export function isBinary(start: Uint8Array): boolean {
  return hasZeroByte(start) && !getBOMEncoding(start)?.startsWith("utf-16");
}
