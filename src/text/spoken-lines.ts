import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

/**
 * The lines of a comment's top-level paragraphs: what its author says, as opposed to what they quote,
 * list or show as code. Code spans keep their backticks and HTML leaves a placeholder, so that what follows starts no line.
 */
export function spokenLines(body: string): string[] {
  const tokens = markdown.parse(body, {});
  let enclosed = 0;
  return tokens.flatMap((token, index) => {
    if (token.type === "html_block") enclosed = Math.max(0, enclosed + opened(token.content));
    const isParagraph =
      token.type === "inline" && token.level === 1 && tokens[index - 1]?.type === "paragraph_open";
    if (!isParagraph || enclosed > 0) return [];
    const pieces = (token.children ?? []).map((child) => {
      if (child.type === "text") return child.content;
      if (child.type === "code_inline") return `\`${child.content}\``;
      return child.type === "softbreak" || child.type === "hardbreak" ? "\n" : "\uFFFC";
    });
    return pieces
      .join("")
      .split("\n")
      .map((line) => line.trim());
  });
}

/** Markdown sees paragraphs inside these elements as top-level, though a reader sees them quoted or folded. */
function opened(html: string): number {
  const tags = [...html.matchAll(/<(\/?)(?:blockquote|details)\b/gi)];
  return tags.reduce((depth, [, closing]) => depth + (closing ? -1 : 1), 0);
}
