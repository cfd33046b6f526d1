import MarkdownIt, { type Token } from "markdown-it";
import { Enclosures } from "./enclosures.ts";
import { unmarkedMailStart } from "./mail-tail.ts";

const markdown = new MarkdownIt({ html: true });
const PLACEHOLDER = "\uFFFC";

/**
 * The lines of a comment's top-level paragraphs: what its author says, as opposed to what they quote,
 * list or show as code. Code spans keep their backticks and HTML leaves a placeholder, so that what follows starts no line.
 */
export function spokenLines(body: string, { withOldMail = false } = {}): string[] {
  const tokens = withOldMail ? markdown.parse(body, {}) : beforeOldMail(body);
  const enclosures = new Enclosures();
  return tokens.flatMap((token, index) => {
    const pieces = (token.children ?? [token]).map((part) => {
      enclosures.pass(part);
      return enclosures.isInside ? PLACEHOLDER : textOf(part);
    });
    if (token.level !== 1 || tokens[index - 1]?.type !== "paragraph_open") return [];
    return pieces
      .join("")
      .split("\n")
      .map((line) => line.trim());
  });
}

/** A reply by mail repeats what it answers, and someone else wrote that. A header in code or in a quote starts none. */
function beforeOldMail(body: string): Token[] {
  const tokens = markdown.parse(body, {});
  const lines = body.split(/\r\n?|\n/);
  const bare = lines.map((line) => (line.trim().startsWith(">") ? ">" : line.trim()));
  for (const { type, map } of tokens)
    if (map && (type === "fence" || type === "code_block")) bare.fill(PLACEHOLDER, ...map);
  const start = unmarkedMailStart(bare);
  return start < 0 ? tokens : markdown.parse(lines.slice(0, start).join("\n"), {});
}

function textOf({ type, content }: Token): string {
  if (type === "text") return content;
  if (type === "code_inline") return `\`${content}\``;
  return type === "softbreak" || type === "hardbreak" ? "\n" : PLACEHOLDER;
}
