/** Takes the content of one file, in pieces. */
export type EntryReader = { write(piece: Buffer): void; end(): void };

const BLOCK = 512;
const SIZE_FIELD = { start: 124, end: 136 };
const TYPE_FIELD = 156;
const REGULAR_FILE = "0".charCodeAt(0);

/**
 * Cuts a tar stream into the contents of its regular files, and reads no name. The `tar` package, which decodes
 * every header and makes a stream of each file, takes several times as long as the unzipping.
 */
export function tarSplitter(readerFor: (size: number) => EntryReader): (chunk: Buffer) => void {
  const header = Buffer.alloc(BLOCK);
  let reader: EntryReader | undefined;
  /** The bytes still to come of each part, in the order of the stream. */
  const left = { content: 0, padding: 0, header: BLOCK };

  function startEntry(): void {
    const digits = header.toString("latin1", SIZE_FIELD.start, SIZE_FIELD.end);
    if (!/^[0-7 \0]+$/.test(digits)) throw new Error("it is no tar file");
    const size = Number.parseInt(digits, 8) || 0;
    reader = header[TYPE_FIELD] === REGULAR_FILE ? readerFor(size) : undefined;
    left.content = size;
    left.padding = (BLOCK - (size % BLOCK)) % BLOCK;
    left.header = BLOCK;
    if (size === 0) reader?.end();
  }

  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      const part = left.content > 0 ? "content" : left.padding > 0 ? "padding" : "header";
      const end = Math.min(at + left[part], chunk.length);
      if (part === "content") reader?.write(chunk.subarray(at, end));
      if (part === "header") chunk.copy(header, BLOCK - left.header, at, end);
      left[part] -= end - at;
      at = end;
      if (part === "content" && left.content === 0) reader?.end();
      if (left.header === 0) startEntry();
    }
  };
}
