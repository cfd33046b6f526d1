import MarkdownIt from "markdown-it";

export type Decision = "approve" | "request-changes" | "close";

// Only blocks are parsed: the rules for inline HTML and link definitions look ahead without bound.
const markdown = new MarkdownIt({ html: true }).disable(["inline", "reference", "table"]);

const HIDDEN = "\uFFFC";
const MARKS = /`+|~~|<!--|-->|<\/?(?:blockquote|details|pre|code|q|del|s)(?=[\s>])/gi;
const LABEL = /^(?:\d{1,2}[.)] ?)?([a-z][a-z ]{0,24}?) ?(?::|$)/;

const DECISIONS: [RegExp, Decision][] = [
  // Any words after an approval may be a condition, or the list of choices.
  [/^[✅ ]*approved?[.!✅ ]*$/u, "approve"],
  [/^[^a-z]*request(ed)?[ -]?changes\b/, "request-changes"],
  [/^[^a-z]*close\b/, "close"],
];

/** Undefined unless the text has exactly one unquoted Decision line, which names one decision. */
export function decisionIn(text: string): Decision | undefined {
  const [only, ...others] = labelledLines(text).filter(({ label }) => /^(final )?decision$/.test(label));
  if (!only || others.length > 0) return undefined;
  return DECISIONS.find(([spelling]) => spelling.test(only.value))?.[1];
}

/**
 * The unquoted lines of the form "Label: value", in lower case. They may be numbered, bold or headings,
 * and a label that stands alone takes the next line as its value.
 */
export function labelledLines(text: string): { label: string; value: string }[] {
  const lines = unquoted(text)
    .split("\n")
    .map((line) => line.replace(/[*_]/g, "").replace(/\s+/g, " ").trim().toLowerCase())
    .filter(Boolean);
  return lines.flatMap((line, index) => {
    const [start, label] = LABEL.exec(line) ?? [];
    if (!start || !label) return [];
    return [{ label, value: line.slice(start.length).trim() || (lines[index + 1] ?? "") }];
  });
}

/** The text with a placeholder for each quote, piece of code and HTML comment. */
function unquoted(text: string): string {
  const reader = new Reader();
  let quotes = 0;
  const blocks = markdown.parse(text.replace(/^\uFEFF/, ""), {}).map(({ type, nesting, content }) => {
    if (type.startsWith("blockquote_")) quotes += nesting;
    if (!content) return "";
    if (quotes > 0 || type === "fence" || type === "code_block") return HIDDEN;
    const said = reader.read(content);
    return type === "inline" ? said : HIDDEN;
  });
  return blocks.join("\n");
}

/** Reads block after block. What is opened and never closed hides the rest. */
class Reader {
  /** What ends the code span, deletion or comment that is open. */
  private closer: string | undefined;
  private openElements = 0;

  read(block: string): string {
    let said = "";
    let from = 0;
    const upTo = (end: number) => (this.closer || this.openElements > 0 ? HIDDEN : block.slice(from, end));
    for (const { 0: mark, index } of block.matchAll(MARKS)) {
      said += upTo(index) + HIDDEN;
      from = index + mark.length;
      this.pass(mark);
    }
    said += upTo(block.length);
    if (this.closer !== "-->") this.closer = undefined;
    return said;
  }

  private pass(mark: string): void {
    if (this.closer) this.closer = mark === this.closer ? undefined : this.closer;
    else if (mark === "<!--") this.closer = "-->";
    else if (mark.startsWith("</")) this.openElements = Math.max(0, this.openElements - 1);
    else if (mark.startsWith("<")) this.openElements += 1;
    else if (mark !== "-->") this.closer = mark;
  }
}
