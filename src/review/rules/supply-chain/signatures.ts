/** Matched against a file's first bytes, written in hex. */
const PROGRAMS: [RegExp, string][] = [
  [/^7f454c46/, "an ELF executable or library"],
  [/^4d5a/, "a Windows executable or library"],
  [/^(feedfac[ef]|c[ef]faedfe)/, "a Mach-O executable or library"],
  [/^cafebab[ef]/, "a Java class or a Mach-O executable"],
  [/^0061736d/, "a WebAssembly module"],
  [/^6465780a/, "Android bytecode"],
  [/^213c617263683e0a/, "a static library or a system package"],
  [/^1b4c(7561|4a)/, "Lua bytecode"],
  [/^(..0[c-e]0d0a0[0-3]000000|03f30d0a)/, "Python bytecode"],
];

// PNG, JPEG, GIF, RIFF, icons, WOFF, TrueType, OpenType, MP3, Ogg, MP4 and SVG.
const MEDIA =
  /^(89504e47|ffd8ff|47494638|52494646|00000100|774f46(46|32)|00010000|4f54544f|494433|4f676753|.{8}66747970|3c737667)/;
// DER, which holds certificates and keys, and OpenSSH's public keys.
const KEY = /^(308[12]|000000..(7373682d|6563647361|736b2d))/;

const view = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
const head = (bytes: Uint8Array) => view(bytes).toString("hex", 0, 16);

/** What kind of compiled program the bytes are, if any. */
export function programKind(bytes: Uint8Array): string | undefined {
  const start = head(bytes);
  if (start.startsWith("504b0304") && view(bytes).includes("META-INF/MANIFEST.MF")) return "a Java archive";
  return PROGRAMS.find(([signature]) => signature.test(start))?.[1];
}

export function isMediaOrKey(bytes: Uint8Array): boolean {
  return MEDIA.test(head(bytes)) || KEY.test(head(bytes));
}
