// Reeve's own comments, drawn as a forge would. Whatever the store holds, no markup but what is named here gets through.
import { raw } from "hono/html";
import MarkdownIt from "markdown-it";
import type { Html } from "./layout.ts";

const OWN_TAG = /&lt;(\/?(?:details|summary|sub))&gt;/g;
const HIDDEN = /^<!--(?:(?!-->).)*-->\s*$/s;

// A table's alignment would be an inline style, and an image would be a request.
const markdown = new MarkdownIt({ html: true, breaks: true }).disable(["image", "table"]);
markdown.validateLink = (url) => /^https?:\/\//i.test(url);

const ownTags = (source: string) =>
  HIDDEN.test(source) ? "" : markdown.utils.escapeHtml(source).replace(OWN_TAG, "<$1>");
for (const rule of ["html_block", "html_inline"])
  markdown.renderer.rules[rule] = (tokens, index) => ownTags(tokens[index]?.content ?? "");

export const rendered = (source: string): Html => raw(markdown.render(source));
