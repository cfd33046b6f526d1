import { extensionOf } from "../../../domain/file-kinds.ts";

/** By extensions. Each is matched against a file's first bytes, written in hex. */
const SIGNATURES: [string, RegExp][] = [
  ["png", /^89504e470d0a1a0a/],
  ["jpg jpeg", /^ffd8ff/],
  ["gif", /^474946383[79]61/],
  ["webp", /^52494646.{8}57454250/],
  ["wav", /^52494646.{8}57415645/],
  ["avif heic mp4", /^0000.{4}66747970/],
  ["mov", /^.{8}(66747970|6d6f6f76|6d646174|77696465)/],
  // Browsers take a PNG under this name, and many a site's icon is one.
  ["ico", /^(00000100|89504e470d0a1a0a)/],
  ["icns", /^69636e73/],
  ["bmp", /^424d.{24}(0c|28|34|38|40|6c|7c)000000/],
  ["tif tiff", /^(49492[ab]00|4d4d002[ab])/],
  ["woff", /^774f4646/],
  ["woff2", /^774f4632/],
  ["ttf otf", /^(00010000|4f54544f|74727565)00/],
  ["eot", /^.{68}4c50/],
  ["mp3", /^(4944330[234]|ff[ef][23ab])/],
  ["ogg", /^4f67675300/],
  ["webm", /^1a45dfa3/],
  ["flac", /^664c6143/],
];
const SIGNED_BYTES = 36;

const [ZIP_ENTRY, ZIP_END] = ["PK\x01\x02", "PK\x05\x06"];
const ZIP_END_BYTES = 65_557;
/** PHP runs its tags wherever they stand, and a browser may. */
const SCRIPTS = ["<?php ", "<?php\n", "<script"];
const PNG_SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const PNG_CHUNK_BYTES = 12;

/** Why the bytes are not, or not only, the kind of media that the file's name says. */
export function faultInMedia(path: string, content: Uint8Array): string | undefined {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  const extension = extensionOf(path);
  const signature = SIGNATURES.find(([names]) => names.split(" ").includes(extension))?.[1];
  if (!signature?.test(bytes.toString("hex", 0, SIGNED_BYTES)))
    return `its bytes are not those of a .${extension} file`;
  // A zip file is read from its end, so it works behind any picture.
  if (bytes.subarray(-ZIP_END_BYTES).includes(ZIP_END) && bytes.includes(ZIP_ENTRY))
    return "it holds a zip archive";
  if (SCRIPTS.some((tag) => bytes.includes(tag))) return "it holds a script";
  return extension === "png" && outlastsImage(bytes) ? "other data follows the image" : undefined;
}

function outlastsImage(png: Buffer): boolean {
  for (
    let at = PNG_SIGNATURE_BYTES;
    at + PNG_CHUNK_BYTES <= png.length;
    at += PNG_CHUNK_BYTES + png.readUInt32BE(at)
  ) {
    if (png.toString("latin1", at + 4, at + 8) === "IEND") return at + PNG_CHUNK_BYTES < png.length;
  }
  return false;
}
