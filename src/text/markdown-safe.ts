import { disarm, disarmHtml } from "./bot-commands.ts";
import { codePointName, revealInvisible } from "./invisible.ts";
import { forTerminal } from "./terminal.ts";
import { startOf } from "./words.ts";

type Piece = { text: string; code: boolean };

/** One of Reeve's commands with its ids, as `disarm` leaves it. */
const OWN_COMMAND = /(\uFF0Freeve [a-z][a-z-]*(?: (?:[\da-f]{7,64}|full)\b)*)/;
const SIMPLE_CODE_SPAN = /(?<!`)`([^`]+)`(?!`)/;
/**
 * Addresses, host names, scoped packages, issue references and emoji codes. A forge links these after
 * it has undone Markdown's escapes, so only a code span keeps them as text.
 */
const LINKABLE = /\/\/|@.|[^.]\.[\p{L}\p{S}]{2}|www\.|\d\.\d+\.\d+\.\d|[#!]\d|\bG[HL]-\d|:[\w+-]+:|mailto:/iu;
const WORD_AND_PUNCTUATION = /^([("']{0,3})(.+?)([)"',.;?!]{0,3})$/s;
const MARKUP = /[\\*[\]~|$#>]|(?<![a-z0-9])_|_(?![a-z0-9])|&(?=[#\w])/gi;
const BLOCK_OPENER = /^(\d+(?=[.)](?: |$))|(?=[-+=:]))/;
const LIST_ITEM = /^(\s*)([-*+]|\d{1,9}[.)])\s+(\S.*)$/;
const FENCE = /^( *)(`{3,}(?!`)(?=[^`]*$)|~{3,})\s*([\w+#-]*)/;
/** A forge draws these, or offers to commit them. */
const ACTIVE_LANGUAGES = /^(?:suggestion|mermaid|math|geojson|topojson|stl)/i;

/** One line of Markdown that shows the text and does nothing else. `maxLength` bounds the result. */
export function inlineText(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  return fitted(oneLine(forTerminal(text)), maxLength, (part) => inline(disarm(part)));
}

/** A path or a branch name as code. Characters that would be hidden are written out. */
export function codeSpan(text: string): string {
  const shown = revealInvisible(text).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (char) => {
    return `<${codePointName(char)}>`;
  });
  return asCode(disarm(shown));
}

/** Like `inlineText`, keeping paragraphs, lists and fenced code. Put it at the start of a line. */
export function blockText(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  return fitted(forTerminal(text).trim(), maxLength, (part) => blocks(disarm(part).split("\n")));
}

/** Code to apply must stay exact, so there is no block for code that would have to be disarmed. */
export function suggestionBlock(code: string): string | undefined {
  return exactBlock(code, "suggestion");
}

/** Undefined where the block could not hold the code just as it is. */
export function exactBlock(code: string, language: string): string | undefined {
  return disarm(forTerminal(code)) === code ? fenced(code, language) : undefined;
}

/** Shows, and is copied as, just this code, whose raw text sets off no bot. Put it at the start of a line. */
export function copyableBlock(code: string, language: string): string {
  const html = forTerminal(code).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return exactBlock(code, language) ?? `<pre><code>${disarmHtml(html)}\n</code></pre>`;
}

/** For reading only: what would set off a bot, or hide, is altered. */
export function codeBlock(code: string, language: string): string {
  return fenced(disarm(forTerminal(code)), language);
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Cuts the source and renders again, since cutting Markdown could leave a code span open. */
function fitted(text: string, maxLength: number, render: (text: string) => string): string {
  let length = Math.min(text.length, maxLength);
  while (length > 0) {
    const rendered = render(length < text.length ? `${startOf(text, length).trimEnd()}\u2026` : text);
    if (rendered.length <= maxLength) return rendered;
    length = Math.min(length - 1, Math.floor((length * maxLength) / rendered.length));
  }
  return "";
}

function inline(line: string): string {
  const pieces = line
    .split(SIMPLE_CODE_SPAN)
    .flatMap((text, index) =>
      (index % 2 === 1 ? [text] : text.split(OWN_COMMAND)).map((part, place) => ({
        part,
        isCode: (index + place) % 2 === 1,
      })),
    )
    .flatMap(({ part, isCode }) => (isCode ? [{ text: part, code: true }] : part.split(/( )/).flatMap(word)));
  return joined(pieces)
    .map(({ text, code }) => (code ? asCode(text) : escaped(text)))
    .join("")
    .trim()
    .replace(BLOCK_OPENER, "$1\\");
}

function word(text: string): Piece[] {
  if (!LINKABLE.test(text)) return [{ text, code: false }];
  const [, before = "", core = "", after = ""] = WORD_AND_PUNCTUATION.exec(text) ?? [];
  // The bracket that ends a call belongs to it.
  const closing = core.lastIndexOf("(") > core.lastIndexOf(")") ? after.indexOf(")") + 1 : 0;
  return [
    { text: before, code: false },
    { text: core + after.slice(0, closing), code: true },
    { text: after.slice(closing), code: false },
  ];
}

/** The backticks of two touching code spans would read as one longer delimiter. */
function joined(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const piece of pieces.filter(({ text }) => text !== "")) {
    const last = result.at(-1);
    if (last?.code === piece.code) last.text += piece.text;
    else result.push({ ...piece });
  }
  // Pieces that were harmless apart can spell a trigger once they are joined.
  return result.map(({ text, code }) => ({ text: code ? disarm(text) : text, code }));
}

/** A backtick becomes an entity: even an escaped one can pair up with a code span beside it. */
function escaped(text: string): string {
  return text.replace(MARKUP, "\\$&").replaceAll("<", "&lt;").replaceAll("`", "&grave;");
}

/** A pipe stays outside: within a code span, no spelling of it works both in a table and out of one. */
function asCode(text: string): string {
  const span = (part: string) => {
    if (part.trim() === "") return part;
    const ticks = "`".repeat(longestBacktickRun(part) + 1);
    const padding = /^`|`$/.test(part) || (part.startsWith(" ") && part.endsWith(" ")) ? " " : "";
    return ticks + padding + part + padding + ticks;
  };
  return pastable(text).split("|").map(span).join("\\|");
}

/** Reeve obeys no command that is shown as code, so there one may stay as it has to be pasted. */
function pastable(code: string): string {
  return code.replace(/\uFF0F(?=reeve\b)/gi, "/");
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

function blocks(lines: string[]): string {
  const output: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const [, indent = "", fence, language = ""] = FENCE.exec(lines[index] ?? "") ?? [];
    if (fence === undefined) {
      const line = proseLine(lines[index] ?? "", output.at(-1) ?? "");
      if (line !== "" || output.at(-1) !== "") output.push(line);
      continue;
    }
    const code: string[] = [];
    for (index++; index < lines.length && !closes(fence, lines[index] ?? ""); index++) {
      const line = lines[index] ?? "";
      code.push(line.startsWith(indent) ? line.slice(indent.length) : line);
    }
    output.push(fenced(pastable(code.join("\n")), ACTIVE_LANGUAGES.test(language) ? "" : language));
  }
  return output.join("\n");
}

function closes(fence: string, line: string): boolean {
  const bare = line.trim();
  return bare.startsWith(fence) && bare === fence.charAt(0).repeat(bare.length);
}

/** Indentation is kept only where it nests a list: elsewhere it would start a code block. */
function proseLine(line: string, previous: string): string {
  const [, indent = "", marker, item = ""] = LIST_ITEM.exec(line) ?? [];
  if (marker === undefined) return inline(disarm(oneLine(line)));
  const nested = indent.length >= 2 && LIST_ITEM.test(previous);
  return `${nested ? "   " : ""}${marker} ${inline(disarm(oneLine(item)))}`;
}

function fenced(code: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}
