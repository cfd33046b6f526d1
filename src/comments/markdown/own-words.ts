import MarkdownIt, { type Token } from "markdown-it";
import { Enclosures } from "../../text/enclosures.ts";
import { stripInvisible } from "../../text/invisible.ts";
import { attributionLength, SIGNATURE_LINE, tailStart } from "../../text/mail-tail.ts";

/** Stands for what an author shows rather than says: code, a log, an image, a link, words in quotes. */
const SHOWN = "\uFFFC";
/** Stands for a block that shows an error or a stack trace. */
export const SHOWN_FAILURE = "\uFFFD";
export const ANYTHING_SHOWN = /[\uFFFC\uFFFD]/g;

const markdown = new MarkdownIt({ html: true });

const QUOTED = /^ {0,3}>/;
const SIGN_OFF = /^(?:(?:best|kind|warm) )?(?:regards|wishes|best|sincerely|cheers),?$/i;
const LOG_LINE =
  /^(?:\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:INFO|DEBUG|WARN|WARNING|TRACE)\b|\$ |at \S+ \(|\[ \] )/;
const FAILURE =
  /traceback \(|(?:error|exception|fatal|panic)(?:\[\w{1,9}\])?:|panicked at|segmentation fault|exception in thread|^ {0,9}at \S{1,200} ?\(/im;
const LOUD_FAILURE = /\b(?:ERROR|FATAL|FAIL(?:ED)?|ERR!)/;

/** What a comment's author says, a paragraph to a line, without quotes, struck text and e-mail tails. */
export function ownWords(body: string): string {
  const lines = withoutMailTail(linesOf(body));
  // People answer right under a quote, where Markdown would read on as if the quote continued.
  const source = lines.map((line) => (QUOTED.test(line) ? "\n>\n" : line)).join("\n");
  const tokens = markdown.parse(source, {}).flatMap((token) => token.children ?? [token]);
  const enclosures = new Enclosures();
  let text = "";
  for (const token of tokens) {
    if (!enclosures.isInside) text += spoken(token);
    enclosures.pass(token);
  }
  return text
    .split("\n")
    .map((line) => (LOG_LINE.test(line) ? shown(line) : line))
    .join("\n")
    .replace(/https?:\/\/\S*[^\s.,;!?)]|"[^"\n]{1,200}"|“[^”\n]{1,200}”|「[^」\n]{1,200}」/g, SHOWN)
    .replace(/(?<=[a-z,])\n(?=[a-z])/g, " ");
}

/** The comment as it was typed, without its quoted lines and its mail's tail. */
export function unquoted(body: string): string {
  return withoutMailTail(linesOf(body))
    .filter((line) => !QUOTED.test(line))
    .join("\n");
}

const linesOf = (body: string) => stripInvisible(body).split(/\r\n?|\n/);

function shown(block: string): string {
  return FAILURE.test(block) || LOUD_FAILURE.test(block) ? SHOWN_FAILURE : SHOWN;
}

/** What stands below `--`. It is usually a signature, but people also draw that line above an afterthought. */
export function belowSignatureLine(body: string): string {
  const lines = linesOf(body);
  const start = tailStart(lines.map((line) => line.trim()));
  if (!SIGNATURE_LINE.test(lines[start]?.trim() ?? "")) return "";
  const below = lines.slice(start).filter((line) => !SIGNATURE_LINE.test(line.trim()));
  return ownWords(below.join("\n"));
}

function withoutMailTail(lines: string[]): string[] {
  const trimmed = lines.map((line) => line.trim());
  const start = tailStart(trimmed);
  if (start < 0) return withoutSignOff(lines);
  const length = attributionLength(trimmed, start);
  const rest = lines.slice(start + length);
  // Where the old mail is marked as a quote, the author may have written below it.
  const isMarked = length > 0 && rest.find((line) => line.trim() !== "")?.startsWith(">");
  return [...withoutSignOff(lines.slice(0, start)), ...(isMarked ? rest : [])];
}

function withoutSignOff(lines: string[]): string[] {
  const filled = lines.findLastIndex((line) => line.trim() !== "");
  const isName = /^(?:\p{Lu}[\p{L}.-]* ?){1,3}$/u.test(lines[filled]?.trim().slice(0, 20) ?? "");
  return isName && SIGN_OFF.test(lines[filled - 1]?.trim() ?? "") ? lines.slice(0, filled) : lines;
}

function spoken(token: Token): string {
  switch (token.type) {
    case "text":
      return token.content;
    case "code_inline":
    case "image":
    case "link_close":
      return ` ${SHOWN}`;
    case "fence":
    case "code_block":
      return `\n${shown(token.content)}\n`;
    case "html_block":
      return `\n${spokenHtml(token.content)}\n`;
    case "html_inline":
      return /^<(?:img|video|code|pre|details)/i.test(token.content) ? ` ${SHOWN}` : "";
    case "softbreak":
    case "hardbreak":
      return "\n";
    default:
      return token.block ? "\n\n" : "";
  }
}

/** Markdown makes one block of an HTML comment and the words after it. */
function spokenHtml(html: string): string {
  const visible = html.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
  return visible.includes("<") ? SHOWN : visible;
}
