import type { Problem } from "../../domain/problem.ts";
import { clip } from "../../text/words.ts";
import type { Scoped } from "../markdown/sections.ts";
import type { Ground } from "../reading.ts";
import { normalise } from "./wording/clause.ts";
import { OPTIONAL } from "./wording/stances.ts";

const MAX_TEXT = 300;
const MAX_PROBLEMS = 200;

/** One problem for each line that objects. Where it leads into a list, one for each entry in its place. */
export function problemsIn(passages: Scoped[], grounds: Ground[]): Problem[] {
  const objecting = new Map(grounds.toReversed().map(({ passage, words }) => [passage, words]));
  const found = new Set<Scoped>();
  let isExplaining = false;
  let lead: Scoped | undefined;
  for (const passage of passages) {
    const { kind, level, text } = passage;
    // What stands under a finding's own heading or bullet explains that finding.
    if (level > 1 && kind !== "heading") continue;
    if (kind === "heading") isExplaining = false;
    if (isExplaining) continue;
    isExplaining = kind === "heading" && /^\W*\d/.test(text) && objecting.has(passage);
    if (lead && kind === "item") {
      found.delete(lead);
      if (!OPTIONAL.test(normalise(text.slice(0, MAX_TEXT)))) found.add(passage);
    } else if (objecting.has(passage)) found.add(passage);
    if (level === 0 && !/^\S+:\d+$/.test(text))
      lead = found.has(passage) && text.endsWith(":") ? passage : undefined;
  }
  return [...found].slice(0, MAX_PROBLEMS).map((passage) => {
    const { kind, text, title } = passage;
    const isWhole = kind !== "log" && kind !== "suggestion" && text.length <= MAX_TEXT;
    const next = passages[passages.indexOf(passage) + 1];
    const near = [passage, next?.kind === "prose" && !found.has(next) ? next : undefined, title];
    const place = near.map((one) => placeIn(one?.text ?? "")).find(({ path }) => path);
    return { text: clip(isWhole ? text : (objecting.get(passage) ?? text), MAX_TEXT), ...place };
  });
}

const PATH_AND_LINE =
  /(?<![\w./@-])((?:[\w./@-]{1,200}\.[A-Za-z]\w{0,9})|(?:[\w./-]{0,200}(?:Dockerfile|Makefile)))`?(?::L?|#L|,? \(?(?:(?:at|on|around) )?(?:[Ll]ines? |L))(\d{1,7})/;
const LINE_OF_PATH = /\b[Ll]ines? (\d{1,7})(?:-\d+)? (?:of|in) `?([\w./@-]{1,200}\.[A-Za-z]\w{0,9})/;
const PATH_ALONE =
  /(?<![\w./@-])[\w./-]{1,200}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|[ch](?:pp)?|php|swift|sh|sql|ya?ml|json|toml|md|vue)\b(?![.(]\w)/;

/** The first file, and line, that a passage names near its start. */
function placeIn(passage: string): Omit<Problem, "text"> {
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
