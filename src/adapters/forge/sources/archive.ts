import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { ReadEntry } from "tar";
import { messageOf, ServiceError } from "../../../domain/errors.ts";
import type { Omission } from "../../../domain/sources.ts";
import { type Algorithm, blobHash, blobId } from "./blob-id.ts";
import { isBinary, LARGEST_FILE, MOST_KEPT, MOST_READ, UNPACKED } from "./limits.ts";
import { type EntryReader, tarSplitter } from "./tar-splitter.ts";

/** Files by their git blob id. `isCut`: the limits ended the reading. */
export type Blobs = { byId: Map<string, Uint8Array | Omission>; isCut: boolean };

/** Larger than zlib's own, since each chunk costs a trip to another thread. */
const CHUNK_BYTES = 2 ** 18;
const CARRIAGE_RETURN = 13;

/**
 * Reads a .tar.gz in memory, up to the limits. Names are ignored: known by the hash of its content,
 * a file cannot be passed off as another, or as its own unaltered self.
 */
export async function readArchive(
  gzipped: AsyncIterable<Uint8Array>,
  algorithm: Algorithm,
  mostKept = MOST_KEPT,
): Promise<Blobs> {
  const byId: Blobs["byId"] = new Map();
  let kept = 0;
  const keep = (id: string, content: Uint8Array | Omission) => {
    if (byId.has(id)) return;
    if (typeof content !== "string") kept += content.length;
    if (kept <= mostKept) byId.set(id, content);
  };
  const write = tarSplitter((size) => blobReader(size, algorithm, keep));
  for await (const read of unzip(gzipped, write)) {
    if (read > MOST_READ || kept > mostKept) return { byId, isCut: true };
  }
  return { byId, isCut: false };
}

/** What each file and link in a .tar.gz may hold in git, without their names. One file is in memory at a time. */
export async function* archivedFiles(gzipped: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const ready: Buffer[] = [];
  const collect = (entry: ReadEntry) => {
    if (entry.linkpath) ready.push(Buffer.from(entry.linkpath));
    if (entry.type !== "File" || entry.size > UNPACKED.fileBytes) return void entry.resume();
    const chunks: Buffer[] = [];
    entry.on("end", () => ready.push(Buffer.concat(chunks.splice(0))));
    entry.on("data", (chunk) => chunks.push(chunk));
  };
  const { Parser } = await import("tar");
  const faults: unknown[] = [];
  const parser = new Parser({ strict: true, onReadEntry: collect }).on("error", (error) =>
    faults.push(error),
  );
  function write(chunk: Buffer) {
    parser.write(chunk);
    if (faults.length > 0) throw faults[0];
  }
  for await (const read of unzip(gzipped, write)) {
    for (const bytes of ready.splice(0)) {
      yield bytes;
      if (bytes.includes("\r\n") && !isBinary(bytes)) yield withBareLineEnds(bytes);
    }
    // Headers and attributes make an archive larger than its tree, but not without end.
    if (read > 2 * UNPACKED.bytes) break;
  }
}

/** After each chunk, gives the number of bytes that have been unpacked. */
async function* unzip(gzipped: AsyncIterable<Uint8Array>, write: (chunk: Buffer) => void) {
  // A fault anywhere in the pipeline destroys its last stream, and so surfaces in the loop.
  const tar = pipeline(Readable.from(gzipped), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  let read = 0;
  try {
    for await (const chunk of tar) {
      write(chunk);
      read += chunk.length;
      yield read;
    }
  } catch (cause) {
    const message = `The forge's archive could not be read to its end: ${messageOf(cause)}.`;
    throw new ServiceError({ message, transient: true, cause });
  }
}

/** With `eol=crlf`, git archives a file with other line ends than it stores. */
const withBareLineEnds = (bytes: Buffer) =>
  Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");

function blobReader(
  size: number,
  algorithm: Algorithm,
  keep: (id: string, content: Uint8Array | Omission) => void,
): EntryReader {
  const hash = blobHash(algorithm, size);
  const chunks: Buffer[] = [];
  let length = 0;
  function end() {
    const [id, bytes] = [hash.digest("hex"), Buffer.concat(chunks)];
    if (isBinary(bytes)) return keep(id, "binary");
    if (length > LARGEST_FILE) return keep(id, "too-large");
    keep(id, bytes);
    if (!bytes.includes(CARRIAGE_RETURN)) return;
    const stored = withBareLineEnds(bytes);
    keep(blobId(algorithm, stored), stored);
  }
  function write(chunk: Buffer) {
    hash.update(chunk);
    if (length <= LARGEST_FILE) chunks.push(chunk);
    length += chunk.length;
  }
  return { write, end };
}
