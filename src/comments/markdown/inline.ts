/** Stand-ins for the tags that shape a comment. They are removed from the input first, so nobody can type one. */
export const MARK = { foldOpen: "\x01", foldClose: "\x02", summary: "\x03" };

const TAG_TEXT = new Map([
  ["details", `\n${MARK.foldOpen}\n`],
  ["/details", `\n${MARK.foldClose}\n`],
  ["summary", `\n${MARK.summary}`],
  ["li", "\n- "],
  ["/td", " | "],
  ["/th", " | "],
  ["code", "`"],
  ["/code", "`"],
  ["b", "**"],
  ["/b", "**"],
  ["strong", "**"],
  ["/strong", "**"],
]);
const LINE_TAG = /^\/?(?:summary|br|p|div|tr|table|ul|ol|li|h\d|hr|blockquote)$/;

const ENTITIES = new Map([
  ["amp", "&"],
  ["lt", "<"],
  ["gt", ">"],
  ["quot", '"'],
  ["#39", "'"],
]);

// Each repetition stops at the character that could open another match, which keeps the scan linear.
const MARKUP = new RegExp(
  [
    /(`[^`\n]+`)/,
    /<!--[\s\S]*?(?:-->|$)/,
    /~~[^~]+~~/,
    /<(?:del|s|strike|pre)>[^<]*(?:<\/?(?:code|b|i|strong|em|a)\b[^<]*)*<\/(?:del|s|strike|pre)>/,
    /<(\/?[a-zA-Z][a-zA-Z0-9]*)(\s[^<>]*)?\/?>/,
    /!\[([^[\]]*)\]\([^()]*\)/,
    /\[(?=[^[\]]*\]\([^()]*\)|!\[)/,
    /\]\([^()]*\)/,
    /https?:\/\/[^\s<>)\]]+/,
    /&(#?\w{2,8});/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** What a reader sees of one block's source. Code spans keep their backticks; a badge leaves its label. */
export function visibleText(source: string): string {
  return source.replace(
    MARKUP,
    (whole: string, code?: string, tag?: string, attributes?: string, alt?: string, entity?: string) => {
      if (code) return code;
      if (whole.startsWith("<!--")) return whole.endsWith("-->") ? "" : whole;
      if (tag) return tagText(tag.toLowerCase(), attributes ?? "");
      if (entity) return ENTITIES.get(entity) ?? " ";
      if (alt !== undefined) return alt && `[${alt}] `;
      const linked = linkedPlace(whole);
      if (whole.startsWith("]")) return linked && ` (${linked})`;
      return whole.startsWith("http") ? linked : "";
    },
  );
}

function tagText(name: string, attributes: string): string {
  if (name === "img") return /\balt="([^"]{1,40})"/.exec(attributes)?.[1]?.replace(/.+/, "[$&] ") ?? "";
  if (/^h[1-6]$/.test(name)) return "\n# ";
  return TAG_TEXT.get(name) ?? (LINE_TAG.test(name) ? "\n" : "");
}

/** `path:line` of a link to a line of code, on GitHub or Gitea. */
function linkedPlace(link: string): string {
  if (!link.includes("#L") || link.length > 600) return "";
  const [, path, line] =
    /\/(?:blob|src\/(?:commit|branch))\/[^/]+\/([^#?]+)[^#]{0,20}#L(\d+)/.exec(link) ?? [];
  return path ? `${path}:${line}` : "";
}
