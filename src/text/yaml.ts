import { type Document, isMap, isNode, isScalar, isSeq, Lexer, Parser, parseDocument, visit } from "yaml";
import { lineAt, type RefuseText, refuseZeroBytes } from "./decode.ts";
import { clip, count } from "./words.ts";

/** A line of settings is some six tokens, and a block of text is one. The library walks the file for each alias. */
const MOST = { levels: 64, tokens: 100_000, aliases: 200 };

/** Marks of text that was copied from a page. YAML takes a no-break space for a letter. */
const PASTED: [RegExp, string, string][] = [
  [/^([\w.-]+:|-)?\u00a0/, "a no-break space stands for a space", "Type an ordinary space there."],
  [/^```/, "this is a Markdown fence", "Remove the lines with ```."],
];

/** Enforces the limits before anything is built, and names the faults that a parser cannot. */
export function screenYaml(text: string, refuse: RefuseText): void {
  const tooMany = (what: string) => refuse(`it holds more than ${what}`, undefined, "Shorten it.");
  refuseZeroBytes(text, refuse);
  const parser = new Parser();
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (++tokens > MOST.tokens) tooMany(count(MOST.tokens, "YAML token"));
    const [, problem, cure] = PASTED.find(([mark]) => mark.test(token)) ?? [];
    if (problem) refuse(problem, lineAt(text, parser.offset), cure);
    Array.from(parser.next(token));
    if (token.startsWith("*") && ++aliases > MOST.aliases) tooMany(`${MOST.aliases} aliases`);
    // The document and the innermost value are on the stack too.
    if (parser.stack.length > MOST.levels + 2) {
      refuse(
        `it is nested more than ${MOST.levels} levels deep`,
        lineAt(text, parser.offset - 1),
        "Flatten it.",
      );
    }
  }
}

/** Reads plain data, and can tell the line of a key. Whatever the library would drop or guess at is refused. */
export function readYaml(text: string, refuse: RefuseText) {
  screenYaml(text, refuse);
  const invalid = (cause: string, offset = 0) =>
    refuse(`not valid YAML (${clip(cause, 200)})`, lineAt(text, offset));
  const document = parseDocument(text, {
    prettyErrors: false,
    logLevel: "error",
    // `!!omap` and `!!set` would give objects that look empty.
    schema: "core",
    resolveKnownTags: false,
    // The library compares each key with every other.
    uniqueKeys: false,
  });
  const [error] = document.errors;
  if (error)
    invalid(error.code === "MULTIPLE_DOCS" ? "a second document starts here" : error.message, error.pos[0]);
  // In `ignore: !docs/** src/**`, the first glob is a tag.
  const tag = document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (tag) invalid(`${text.slice(...tag.pos)} needs quotes`, tag.pos[0]);

  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_key, { source, range }) {
      if (!anchors.has(source)) invalid(`*${source} needs quotes, or an anchor of that name`, range?.[0]);
    },
    Scalar: (_key, { anchor }) => void anchors.add(anchor),
    Seq: (_key, { anchor }) => void anchors.add(anchor),
    Map(_key, { anchor, items, range }) {
      anchors.add(anchor);
      const names = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key)) return invalid("a key must be plain text", range?.[0]);
        const name = String(key.value ?? "");
        if (names.has(name)) invalid(`${JSON.stringify(name)} is set twice`, key.range?.[0]);
        names.add(name);
      }
      return undefined;
    },
  });
  const lineOf = (path: readonly PropertyKey[]) => lineAt(text, offsetOf(document, path));
  try {
    const value: unknown = document.toJS();
    return { value, lineOf };
  } catch {
    // All that is left to fail is an alias that is used over a hundred times, directly or through others.
    return refuse("its aliases multiply too much", undefined, "Write the values out.");
  }
}

/** Where the deepest part of `path` that the file spells out begins. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const [anchor, next] = childOf(node, String(step).toLowerCase());
    if (isNode(anchor)) offset = anchor.range?.[0] ?? offset;
    node = next;
  }
  return offset;
}

function childOf(node: unknown, step: string): [anchor: unknown, value: unknown] {
  if (isSeq(node)) return [node.items[Number(step)], node.items[Number(step)]];
  if (!isMap(node)) return [undefined, undefined];
  const pair = node.items.findLast(({ key }) => isScalar(key) && String(key.value).toLowerCase() === step);
  return [pair?.key, pair?.value];
}
