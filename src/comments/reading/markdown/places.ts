import type { Problem } from "../../../domain/blocker.ts";

export type Place = Omit<Problem, "text">;

const PATH_AND_LINE =
  /(?<![\w./@-])((?:[\w./@-]{1,200}\.[A-Za-z]\w{0,9})|(?:[\w./-]{0,200}(?:Dockerfile|Makefile)))`?(?::L?|#L|,? \(?(?:(?:at|on|around) )?(?:[Ll]ines? |L))(\d{1,7})/;
const LINE_OF_PATH = /\b[Ll]ines? (\d{1,7})(?:-\d+)? (?:of|in) `?([\w./@-]{1,200}\.[A-Za-z]\w{0,9})/;
const PATH_ALONE =
  /(?<![\w./@-])[\w./-]{1,200}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|[ch](?:pp)?|php|swift|sh|sql|ya?ml|json|toml|md|vue)\b(?![.(]\w)/;

/** The first file, and line, that a passage names near its start. */
export function placeIn(passage: string): Place {
  const text = passage.slice(0, 600);
  if (!/\.[A-Za-z]|file:/.test(text)) return {};
  const [, path, line] = PATH_AND_LINE.exec(text) ?? [];
  if (path) return { path, line: Number(line) };
  const [, lineBefore, pathAfter] = LINE_OF_PATH.exec(text) ?? [];
  if (pathAfter) return { path: pathAfter, line: Number(lineBefore) };
  const alone = PATH_ALONE.exec(text)?.[0];
  // Without a folder or backticks, "Node.js" would be a file.
  return alone && (alone.includes("/") || text.includes(`\`${alone}\``)) ? { path: alone } : {};
}
