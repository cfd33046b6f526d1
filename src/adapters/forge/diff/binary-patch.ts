import { constants, inflateSync } from "node:zlib";
import type { Cursor } from "./cursor.ts";
import { MAKE_AGAIN } from "./hunks.ts";

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BLOCK_HEADER = /^(literal|delta) \d+$/;
const DATA_LINE = /^[A-Za-z][!-~]{5,65}$/;
const MAX_DATA_LINES = 160;
const MAX_INFLATED_BYTES = 64 * 1024;

/** Reads what follows `GIT binary patch`. Gives the start of the new content, unless it is a delta. */
export function readBinaryPatch(cursor: Cursor): Uint8Array | undefined {
  const headerLine = cursor.lineNumber;
  const forward = readBlock(cursor);
  readBlock(cursor);
  if (forward?.method === "delta") return undefined;
  const bytes = forward && inflateStart(Buffer.concat(forward.lines.map(decodeLine)));
  if (!bytes) throw cursor.fault("this binary patch is damaged", MAKE_AGAIN, headerLine);
  return bytes;
}

function readBlock(cursor: Cursor): { method: string; lines: string[] } | undefined {
  const method = BLOCK_HEADER.exec(cursor.peek() ?? "")?.[1];
  if (!method) return undefined;
  cursor.skip();
  const lines: string[] = [];
  while (DATA_LINE.test(cursor.peek() ?? "")) {
    const line = cursor.take();
    if (lines.length < MAX_DATA_LINES) lines.push(line);
  }
  cursor.skip(cursor.blanksAhead());
  return lines.length > 0 ? { method, lines } : undefined;
}

/** A letter gives the number of bytes (A is 1, z is 52); then five digits make four bytes. */
function decodeLine(line: string): Uint8Array {
  const length = BASE85.indexOf(line.charAt(0)) - BASE85.indexOf("A") + 1;
  const bytes = Buffer.alloc(52);
  for (let group = 0; group * 4 < length; group++) {
    const digits = [...line.slice(1 + group * 5, 6 + group * 5)];
    const value = digits.reduce((sum, digit) => sum * 85 + BASE85.indexOf(digit), 0);
    bytes.writeUInt32BE(value >>> 0, group * 4);
  }
  return bytes.subarray(0, length);
}

/** zlib cannot stop at a size and keep its output, so what inflates too far is tried again by half. */
function inflateStart(deflated: Uint8Array): Uint8Array | undefined {
  try {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_INFLATED_BYTES };
    return new Uint8Array(inflateSync(deflated, options));
  } catch (error) {
    return error instanceof RangeError ? inflateStart(deflated.subarray(0, deflated.length >> 1)) : undefined;
  }
}
