import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { blockText, codeSpan, inlineText } from "./markdown-safe.ts";
import { spokenLines } from "./spoken-lines.ts";

const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: true });

const tagsIn = (source: string) =>
  [...markdown.render(source).matchAll(/<([^\s>/]+)/g)].map(([, tag]) => tag);
const shown = (source: string) =>
  markdown.utils.unescapeAll(
    markdown
      .render(source)
      .replace(/<[^>]*>/g, "")
      .replaceAll("\\", "\\\\"),
  );
const outsideCode = (source: string) => markdown.render(source).replace(/<code[^>]*>[^<]*<\/code>/g, " ");
/** What a reader takes in: a full-width sign reads as the plain one. */
const asRead = (text: string) => text.normalize("NFKC").replace(/[`\s\u00B7]/g, "");

const PIECES = [
  ..."`*_[]()<>!#|\\&~$:@/-+=.\"' \n\t\u200B\u202Ea1é",
  ...[
    "```",
    "~~~",
    "\n\n",
    "\n- ",
    "\n1. ",
    "\n    ",
    "---",
    "<!--",
    "-->",
    "<img src=x>",
    "![a](b)",
    "&#64;",
  ],
  ...[
    "@claude",
    "@octocat",
    "claude",
    "@types/node",
    "a@b.com",
    "https://a.io/b",
    "www.a.io",
    "a.com",
    "//a.io",
  ],
  ...["fixes #12", "GH-3", "Decision", "Decision: ", "APPROVE", "/approve", "approve", "bors r+", "[a]: b"],
  ...["/reeve approve", "\n/reeve hold\n", "/reeve "],
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" })
  .map((parts) => parts.join(""));
const always = (holds: (text: string) => void) =>
  fc.assert(
    fc.property(hostile, (text) => void holds(text)),
    { seed: 1, numRuns: 500 },
  );

describe.each([
  ["inlineText", inlineText, ["p", "code"]],
  ["codeSpan", codeSpan, ["p", "code"]],
  ["blockText", blockText, ["p", "code", "pre", "ul", "ol", "li"]],
])("%s", (_name, clean, allowed) => {
  test("renders no link, image, heading, table or HTML", () => {
    always((text) => expect(allowed).toEqual(expect.arrayContaining(tagsIn(clean(text)))));
  });

  test("leaves nothing for a bot to match", () => {
    always((text) => {
      expect(clean(text)).not.toMatch(/@claude|<!--|\bbors r\+|^\s*\/approve\b(?![./]\w)|\p{DI}/mu);
      expect(clean(text)).not.toMatch(/decision[*\s]*:[*\s]*approve/i);
    });
  });

  test("gives Reeve no command, and shows each as it has to be pasted", () => {
    always((text) => {
      expect(spokenLines(clean(text)).join("\n")).not.toMatch(/^\/reeve/m);
      expect(clean(text)).not.toMatch(/／reeve (approve|hold)/);
    });
  });

  test("leaves nothing for the forge to link or notify", () => {
    always((text) => expect(outsideCode(clean(text))).not.toMatch(/\B@[a-z]|#\d|\bGH-\d|:\/\/\w/));
  });
});

test("inline text reads as it was written", () => {
  always((text) => expect(asRead(shown(inlineText(text)))).toBe(asRead(text.replace(/\p{DI}/gu, ""))));
});

test.each([inlineText, codeSpan])("%o stays in its table cell", (clean) => {
  always((text) => {
    const html = markdown.render(`| a | b |\n|---|---|\n| ${clean(text)} | end |`);
    expect(html).toContain("<td>end</td>\n</tr>\n</tbody>");
  });
});

test("a block never swallows what follows it", () => {
  always((text) => expect(markdown.render(`${blockText(text, 60)}\n\n# End`)).toMatch(/<h1>End<\/h1>\n$/));
});

test.each([inlineText, blockText])("%o keeps to the length, and shows the cut", (clean) => {
  always((text) => expect(clean(text, 20).length).toBeLessThanOrEqual(20));
  expect(clean("word ".repeat(9), 12)).toBe("word word w…");
});

test.each([
  ["Plain words, with snake_case (and more).", "Plain words, with snake_case (and more)."],
  ["Call `run<T>()` first", "Call `run<T>()` first"],
  ["Bump @types/node.", "Bump `@types/node`."],
  ["Write to dev@example.com", "Write to `dev@example.com`"],
  ["`@dependabot merge`", "`＠dependabot merge`"],
  ["ping @acme/admins", "ping `@acme/admins`"],
  ["Closes acme/app#4", "Closes `acme/app#4`"],
  ["/reeve approve", "`/reeve approve`"],
  ["Say /reeve dismiss 1a2b3c4d there.", "Say `/reeve dismiss 1a2b3c4d` there."],
  ["`/reeve ask /lgtm @claude`", "`/reeve ask ／lgtm ＠claude`"],
  ["/lgtm", "／lgtm"],
  ["/unheard-of now", "／unheard-of now"],
  ["GET /users fails", "GET /users fails"],
  ["one\n6. Decision: CLOSE", "one 6. Decision： CLOSE"],
])("inlineText(%j)", (text, expected) => {
  expect(inlineText(text)).toBe(expected);
});

test.each([
  ["src/[id]/__init__.py", "`src/[id]/__init__.py`"],
  ["packages/@acme/ui/a.ts", "`packages/@acme/ui/a.ts`"],
  ["`a`", "`` `a` ``"],
  ["a\n\u202Eb", "`a<U+000A><U+202E>b`"],
])("codeSpan(%j)", (text, expected) => {
  expect(codeSpan(text)).toBe(expected);
});

test("a block keeps its paragraphs, lists and code", () => {
  const text = "One.\n\n- a\n   - b\n\n1. c\n\n```ts\nif (a < b) run(`x`);\n```\nTwo.";
  expect(blockText(text)).toBe(text);
});

test("a fence is closed, holds no command and offers no commit", () => {
  expect(blockText("~~~suggestion\n  /close\n@claude go")).toBe("```\n  ／close\n＠claude go\n```");
});

test.each([
  ["Call at.utcoffset() first.", "Call `at.utcoffset()` first."],
  ['Use keys.pop("a").', 'Use `keys.pop("a")`.'],
  ["It is cached (see store.get).", "It is cached (see `store.get`)."],
  ["It is cached (by store.get()).", "It is cached (by `store.get()`)."],
])("brackets stay in pairs: %s", (text, shown) => expect(inlineText(text)).toBe(shown));
