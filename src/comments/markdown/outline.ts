import MarkdownIt, { type Token } from "markdown-it";
import { MARK, visibleText } from "./inline.ts";

/** One line that a comment's author wrote, as opposed to one that they quote. */
export type Passage = {
  /** A label is a line that acts as a heading: all bold, or ending in a colon. */
  kind: "heading" | "label" | "item" | "row" | "prose" | "log" | "suggestion";
  text: string;
  /** A heading's level, with 0 for a `<summary>`; otherwise how many lists it is inside. */
  level: number;
  /** How many `<details>` it is inside. */
  fold: number;
};

export type Outline = { passages: Passage[]; isCut: boolean };

/** GitHub's own limit on a comment. */
export const MAX_LENGTH = 65_536;
const MAX_LINES = 2_500;
const MAX_NESTING = 20;

// Only the block rules run: markdown-it's inline and reference rules are where its slow inputs are.
const markdown = new MarkdownIt("zero", { html: true, maxNesting: MAX_NESTING })
  .enable(["table", "fence", "blockquote", "hr", "list", "heading", "lheading", "html_block"])
  .disable(["inline", "text_join"]);

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const UNSEEN = /[\x00-\x08\u200B-\u200F\u2060\uFEFF\u00AD]|\uFE0F/g;
/** Markdown folds such a line into the quote, but its writer meant it as their answer. */
const REPLY_UNDER_QUOTE = /^>.*\r?\n(?=[^>\sa-z])/gm;
/** A command ends with its line. */
const COMMAND_OR_WRAP = /^\/[A-Za-z]+[ \t].*\n|(?<=[a-z,])\n(?=[a-z]+[ .,!?])/gm;
const ALERT = /^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/i;
const TASK = /^\[([ xX])\] /;

/** Leaves out quotes, HTML comments, struck text and ticked boxes. */
export function outline(body: string): Outline {
  const kept = body.slice(0, MAX_LENGTH).split("\n", MAX_LINES).join("\n");
  const tokens = markdown.parse(kept.replace(UNSEEN, "").replace(REPLY_UNDER_QUOTE, "$&\n"), {});
  const walker = new Walker();
  for (const [index, token] of tokens.entries()) walker.visit(token, tokens[index + 2]);
  const isTooDeep = tokens.some((token) => token.level >= MAX_NESTING - 1);
  return { passages: walker.passages, isCut: kept.length < body.length || isTooDeep };
}

class Walker {
  readonly passages: Passage[] = [];
  private fold = 0;
  private headingLevel = 0;
  /** For each open quote and list item, whether it hides what it holds. */
  private readonly hiding: boolean[] = [];
  private listDepth = 0;
  private startsItem = false;
  private awaitsSummary = false;
  private columns: string[] = [];
  private cells: string[] | undefined;

  visit(token: Token, firstChild: Token | undefined): void {
    const lead = firstChild?.content ?? "";
    switch (token.type) {
      case "blockquote_open":
        this.hiding.push(!ALERT.test(lead));
        break;
      case "list_item_open":
        this.hiding.push(/^\[[xX]\] /.test(lead));
        this.listDepth += 1;
        this.startsItem = true;
        break;
      case "list_item_close":
        this.listDepth -= 1;
        this.startsItem = false;
        this.hiding.pop();
        break;
      case "blockquote_close":
        this.hiding.pop();
        break;
      default:
        if (!this.hiding.includes(true)) this.visitShown(token);
    }
  }

  private visitShown({ type, tag, content, info }: Token): void {
    if (type === "heading_open") this.headingLevel = Number(tag.slice(1));
    else if (type === "heading_close") this.headingLevel = 0;
    else if (type === "table_open") this.columns = [];
    else if (type === "tr_open") this.cells = [];
    else if (type === "tr_close") this.endRow();
    else if (type === "fence") this.add(info.trim() === "suggestion" ? "suggestion" : "log", content);
    else if (type === "inline" && this.cells) this.cells.push(content && tidy(visibleText(content)));
    else if (type === "inline" || type === "html_block") this.addLines(content);
  }

  /** A count means nothing without its column's name. */
  private endRow(): void {
    const cells = this.cells ?? [];
    this.cells = undefined;
    if (this.columns.length === 0) {
      this.columns = cells;
      return;
    }
    const named = cells.map((cell, index) =>
      /^\d+(?: \W+)?$/.test(cell) ? `${this.columns[index]}: ${cell}` : cell,
    );
    this.add("row", named.filter(Boolean).join(" | "));
  }

  private addLines(source: string): void {
    // A line that was only wrapped belongs to the sentence before it.
    const unwrapped = source.replace(COMMAND_OR_WRAP, (found) => (found === "\n" ? " " : found));
    for (const line of visibleText(unwrapped).split("\n")) {
      if (line === MARK.foldOpen) this.fold += 1;
      else if (line === MARK.foldClose) this.fold = Math.max(0, this.fold - 1);
      else this.addLine(line.trim());
    }
  }

  private addLine(line: string): void {
    this.awaitsSummary ||= line.startsWith(MARK.summary);
    const isItem = this.startsItem || /^[-•] /.test(line);
    const text = tidy(
      line
        .replace(/^[-•#] /, "")
        .replace(TASK, "")
        .replace(ALERT, ""),
    );
    if (!text) return;
    if (this.awaitsSummary) this.add("heading", text, 0);
    else if (this.headingLevel || line.startsWith("# ")) this.add("heading", text, this.headingLevel || 3);
    else if (isItem) this.add("item", text, Math.max(1, this.listDepth));
    else if (line.endsWith("|")) this.add("row", text);
    else this.add(isLabel(line, text) ? "label" : "prose", text);
    this.awaitsSummary = false;
    this.startsItem = false;
  }

  private add(kind: Passage["kind"], text: string, level = this.listDepth): void {
    this.passages.push({ kind, text, level, fold: this.fold });
  }
}

function isLabel(line: string, text: string): boolean {
  return text.length <= 120 && (text.endsWith(":") || /^[^\w*]{0,6}\*\*[^*]+\*\*(?: \(\d+\))?$/.test(line));
}

/** Drops emphasis and spare space, outside code spans. */
function tidy(line: string): string {
  return line
    .replace(/(`[^`]+`)|\*+|(?<!\w)_+|(?<!_)_+(?!\w)|\\(?=\W)/g, "$1")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
