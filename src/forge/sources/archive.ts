import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { isBinary, LARGEST_FILE, MOST_KEPT, MOST_READ } from "./limits.ts";

/** Files by their git blob id. A large text file is absent. */
export type Blobs = Map<string, Uint8Array | "binary">;
type Algorithm = "sha1" | "sha256";

/**
 * Reads a .tar.gz in memory, up to the limits. Names are ignored: known by the hash of its content,
 * a file cannot be passed off as another, or as its own unaltered self.
 */
export async function readArchive(gzipped: AsyncIterable<Uint8Array>, algorithm: Algorithm): Promise<Blobs> {
  const blobs: Blobs = new Map();
  let [read, kept] = [0, 0];
  const keep = (id: string, content: Uint8Array | "binary") => {
    if (content !== "binary" && !blobs.has(id)) kept += content.length;
    if (kept <= MOST_KEPT) blobs.set(id, content);
  };
  const parser = new Parser({ strict: true, onReadEntry: (entry) => readEntry(entry, algorithm, keep) });
  // A fault anywhere in the pipeline destroys its last stream, and so surfaces in the loop.
  const tar = pipeline(Readable.from(gzipped), createGunzip(), () => {});
  parser.on("error", (error) => tar.destroy(error));
  try {
    for await (const chunk of tar) {
      parser.write(chunk);
      read += chunk.length;
      if (read > MOST_READ || kept > MOST_KEPT) break;
    }
  } catch (cause) {
    const message = `The forge's archive could not be read to its end: ${messageOf(cause)}.`;
    throw new ServiceError({ message, transient: true, cause });
  }
  return blobs;
}

function readEntry(
  entry: ReadEntry,
  algorithm: Algorithm,
  keep: (id: string, content: Uint8Array | "binary") => void,
): void {
  const hashOf = (size: number) => createHash(algorithm).update(`blob ${size}\0`);
  const hash = hashOf(entry.size);
  const chunks: Buffer[] = [];
  let length = 0;
  entry.on("end", () => {
    const [id, bytes] = [hash.digest("hex"), Buffer.concat(chunks)];
    if (isBinary(bytes)) return keep(id, "binary");
    if (length > LARGEST_FILE) return;
    keep(id, bytes);
    // With `eol=crlf`, git archives a file with other line ends than it stores.
    if (!bytes.includes("\r\n")) return;
    const stored = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
    keep(hashOf(stored.length).update(stored).digest("hex"), stored);
  });
  entry.on("data", (chunk) => {
    hash.update(chunk);
    if (length <= LARGEST_FILE) chunks.push(chunk);
    length += chunk.length;
  });
}
