import { type Command, commandIn, parseCommand } from "../engine/commands.ts";
import { isException, isWellFormed } from "../text/globs.ts";
import { type Lesson, MAX_TEXT } from "./record.ts";

const MOST_GLOBS = 10;
const MAX_GLOB = 100;
/** Each try parses the comment again. */
const MOST_TRIES = 10;

/**
 * The command's argument and the lines after it, up to the next command. They come from the comment's source,
 * because Markdown would take a glob's stars for emphasis.
 */
export function wordsOf({
  name,
  argument,
  comment,
}: Pick<Command, "name" | "argument"> & { comment: { body: string } }) {
  const lines = comment.body.split(/\r\n?|\n/);
  const start = lines
    .flatMap((line, index) => (parseCommand(line)?.name === name ? [index] : []))
    .slice(0, MOST_TRIES)
    .find((index) => commandIn({ body: lines.slice(0, index + 1).join("\n") }));
  if (start === undefined) return argument;
  const rest = lines.slice(start + 1);
  const end = rest.findIndex((line) => parseCommand(line) || MAIL_TAIL.test(line));
  return [parseCommand(lines[start] ?? "")?.argument, ...(end < 0 ? rest : rest.slice(0, end))]
    .join("\n")
    .trim();
}

/** Where a reply by mail goes on with a signature or with what it answers. */
const MAIL_TAIL = /^(?:-- ?|On .{1,200} wrote:)$/;

/** What follows a dismissal's ids, to the end of that paragraph. Empty if it gives no reason. */
export function reasonIn(words: string): string {
  const rest = words
    .replace(/^(?:findings?:?)?(?:[`\s,]*\b[0-9a-f]{8}\b)+`?/i, "")
    .replace(/^[\s:;,.–—-]+/, "");
  const [reason = ""] = rest.split(/\n[ \t]*\n/);
  return hasWords(reason) ? reason : "";
}

const PATHS = /^in[ \t]+([^:\n]{1,1200}):(?=\s|$)/i;

/** Reads `in GLOB, GLOB: TEXT`, or only text. A string says what is wrong with it. */
export function lessonIn(words: string): Pick<Lesson, "text" | "paths"> | string {
  const [prefix = "", list = ""] = PATHS.exec(words) ?? [];
  const names = list.match(/`[^`]+`|(?:\{[^{}\s]*\}|[^\s,])+/g)?.filter((name) => name !== "and") ?? [];
  // "In general: …" names no path.
  const arePaths = names.length > 0 && names.every((name) => /^`.+`$|[/*]/.test(name));
  const paths = arePaths ? [...new Set(names.map(globOf))] : [];
  const text = words.slice(arePaths ? prefix.length : 0).trim();

  if (!hasWords(text))
    return "it says nothing to remember. Write `/reeve remember TEXT`, or `/reeve remember in src/db/**: TEXT` for some paths only";
  if (text.length > MAX_TEXT)
    return `a lesson can have ${MAX_TEXT.toLocaleString("en")} characters. Shorten it, or put it in \`REVIEW.md\``;
  if (paths.length > MOST_GLOBS || paths.some((glob) => glob.length > MAX_GLOB))
    return `a lesson can have ${MOST_GLOBS} paths, of ${MAX_GLOB} characters each`;
  const isBroken = (glob: string) => glob === "" || glob === "!" || !isWellFormed(glob);
  return paths.some(isBroken) ? "one of its paths is no valid glob" : { text, paths };
}

const hasWords = (text: string) => /\p{L}/u.test(text);

/** As in `.gitignore`, a name with no slash is meant at any depth. */
function globOf(name: string): string {
  const written = name.replace(/^`(.+)`$/, "$1").trim();
  const [sign, glob] = isException(written) ? ["!", written.slice(1)] : ["", written];
  return sign + (glob.includes("/") || glob === "" ? glob.replace(/^\.?\//, "") : `**/${glob}`);
}
