import type { Token } from "markdown-it";

const BOUNDARY = /<!(?=--)|-->|<(\/?)(blockquote|details|pre|code|del|s|strike)(?![^\s>/])/gi;

/**
 * Follows, token by token, what makes text other than its author's word: HTML that quotes, folds, strikes
 * or hides it, or shows it as code. Markdown sees ordinary paragraphs in there, though a reader does not.
 */
export class Enclosures {
  readonly #depths = new Map<string, number>();
  #inComment = false;

  get isInside(): boolean {
    return this.#inComment || this.#depths.size > 0;
  }

  pass({ type, content, nesting }: Token): void {
    if (type === "s_open" || type === "s_close") this.#step("~~", nesting);
    if (!type.startsWith("html_")) return;
    for (const [found, end, name] of content.matchAll(BOUNDARY)) {
      if (name === undefined) this.#inComment = found === "<!";
      else if (!this.#inComment) this.#step(name.toLowerCase(), end ? -1 : 1);
    }
  }

  /** An end tag closes only its own kind. */
  #step(name: string, by: number): void {
    const depth = (this.#depths.get(name) ?? 0) + by;
    if (depth > 0) this.#depths.set(name, depth);
    else this.#depths.delete(name);
  }
}
