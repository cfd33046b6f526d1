/** A file's name on each side of a diff, as written there. */
export type Names = { before: string; after: string };

export const NO_FILE = "/dev/null";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const TIMESTAMP = / \d{4}-\d\d-\d\d \d\d:\d\d/;

/**
 * Undoes git's C-style quoting, in which an octal escape is one byte of UTF-8. Git quotes any name with a
 * backslash, so a bare one is the separator of Windows.
 */
export function unquote(name: string): string {
  if (quotedLength(name) !== name.length) return name.replaceAll("\\", "/");
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\(?:([0-7]{1,3})|(.))/gs, (_escape, octal: string | undefined, letter: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
  return Buffer.from(bytes, "latin1").toString();
}

/** The length of the quoted name that the text starts with, if it starts with one. */
function quotedLength(text: string): number | undefined {
  if (!text.startsWith('"')) return undefined;
  for (let index = 1; index < text.length; index++) {
    if (text[index] === "\\") index++;
    else if (text[index] === '"') return index + 1;
  }
  return undefined;
}

/** Reads a `---` or `+++` line. */
export function readMarker(line: string): { name: string; timestamp: string } {
  const rest = line.slice("--- ".length);
  const end = quotedLength(rest) ?? (rest.includes("\t") ? rest.indexOf("\t") : undefined);
  if (end !== undefined) return { name: unquote(rest.slice(0, end)), timestamp: rest.slice(end) };
  const name = rest.slice(0, TIMESTAMP.exec(rest)?.index).trimEnd();
  return { name: unquote(name), timestamp: rest.slice(name.length) };
}

/** Splits two names, though either may hold the separator. */
export function splitNames(text: string, separator: string): Names {
  const at = separatorIndex(text, separator);
  if (at < 0) return { before: text, after: text };
  return { before: unquote(text.slice(0, at)), after: unquote(text.slice(at + separator.length)) };
}

function separatorIndex(text: string, separator: string): number {
  const quoted = quotedLength(text);
  if (quoted !== undefined) return quoted;
  if (text.endsWith('"')) return text.indexOf(`${separator}"`);
  // The two are nearly always one path under two roots, so look for the path's repeat.
  const middle = (text.length - separator.length) / 2;
  if (text.slice(0, middle) + separator + text.slice(0, middle) === text) return middle;
  const pathStart = text.indexOf("/");
  for (let at = text.indexOf(separator), root = 0; at >= 0; at = text.indexOf(separator, at + 1)) {
    if (root <= at) root = text.indexOf("/", at);
    if (root < 0) break;
    if (at - pathStart === text.length - root && text.endsWith(text.slice(pathStart, at))) return at;
  }
  const usual = text.lastIndexOf(`${separator}b/`);
  return usual >= 0 ? usual : text.lastIndexOf(separator);
}

/** A file that `diff` compared. It may have run on Windows, and may have been given folders named as git's. */
export function plainNames(names: Names): { path: string; compared?: Names } {
  const [before, after] = [names.before.replaceAll("\\", "/"), names.after.replaceAll("\\", "/")];
  if (before === NO_FILE) return { path: after.replace(/^b\/+/, "") };
  if (after === NO_FILE) return { path: before.replace(/^a\/+/, "") };
  if (!before.startsWith("a/") || !after.startsWith("b/"))
    return { path: after, compared: { before, after } };
  const path = after.replace(/^b\/+/, "");
  return { path, compared: { before: path, after: path } };
}
