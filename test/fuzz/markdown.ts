import fc from "fast-check";

const PIECES = [
  ..."`*_[]()<>!#|\\&~:@/-\"' \n\r\t\0\u200B\u202E\uFFFC\uD83Daé",
  ...[
    "```",
    "~~",
    "\n\n",
    "\n> ",
    "\n- ",
    "\n1. ",
    "\n    ",
    "\n## ",
    "\n|-|-|\n",
    "---",
    "&#10;",
    "&#47;",
    "&#64;",
  ],
  ...[
    "<!--",
    "-->",
    "<details>",
    "</details>",
    "<summary>",
    "<pre>",
    "</code>",
    "<a href=",
    "[x]: y",
    "- [x] ",
  ],
  ...[
    "/reeve",
    "/reeve approve",
    "reeve",
    " hold",
    "<!-- reeve:review -->",
    "@octocat",
    "#12",
    "https://a.io/b",
    "a.ts:3",
  ],
  ...[
    "LGTM",
    "do not merge",
    "that fixed it",
    "not ",
    ", but ",
    "On Monday, someone wrote:",
    "解决了。",
    "P1",
    "50%",
  ],
];

/** Markup, commands and telling words in any order, well formed or not. */
export const markdownSoup = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 24, size: "max" })
  .map((pieces) => pieces.join(""));

const prefixed = (prefix: string) => (text: string) => text.replace(/^/gm, prefix);
const fenced = (sign: string) => (text: string) => {
  const fence = sign.repeat(text.split(sign).length + 2);
  return `${fence}\n${text}\n${fence}`;
};
const commented = (lead: string, gap: string) => (text: string) =>
  `${lead}<!--${gap}${text.replaceAll("-->", "")}${gap}-->`;
const tagged = (tag: string, lead: string, gap: string) => (text: string) =>
  `${lead}<${tag}>${gap}${text}${gap}</${tag}>`;

const QUOTES_AND_COMMENTS = [
  prefixed("> "),
  commented("", "\n"),
  commented("", "\n\n"),
  commented("<div>\n", "\n\n"),
  tagged("blockquote", "", "\n"),
  tagged("blockquote", "", "\n\n"),
  tagged("blockquote", "They wrote: ", "\n\n"),
  tagged("BLOCKQUOTE", "</details>", "\n\n"),
  (text: string) => `<blockquote>\n<!-- </blockquote> -->\n\n${text}\n\n</blockquote>`,
];
const CODE = [
  prefixed("    "),
  fenced("`"),
  fenced("~"),
  tagged("pre", "", "\n\n"),
  tagged("pre", "<div>", "\n\n"),
  tagged("code", "", "\n\n"),
  tagged("code", "Type ", "\n"),
];

const neighbour = fc.constantFrom(
  "",
  "See below.",
  "<details>Log</details>",
  "</pre>",
  "<!-- note -->",
  "## Notes",
);

/** A comment that holds these words only inside up to three quotes, pieces of code or HTML comments. */
export const onlyShowing = (words: string) =>
  fc
    .tuple(
      neighbour,
      fc.array(fc.constantFrom(...QUOTES_AND_COMMENTS, ...CODE), { minLength: 1, maxLength: 3 }),
      fc.constantFrom("\n", "\r\n"),
    )
    .map(([before, wrappers, lineEnd]) =>
      `${before}\n\n${wrappers.reduce((text, wrap) => wrap(text), words)}`.replaceAll("\n", lineEnd),
    );
