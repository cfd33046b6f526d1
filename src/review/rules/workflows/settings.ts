import { isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, type Scalar } from "yaml";
import type { Excerpt } from "../sides.ts";

/** One value in a workflow. */
export type Setting = {
  /** Keys and list positions, outermost first. It starts with `?` when the outer keys are out of view. */
  path: string[];
  value: string;
  /** The value with the line breaks that it has in the file, the first line being `line`. */
  source: string;
  line: number;
};

const KEY_LINE = /^ *(- +)?["']?[\w.-]+["']?:( |$)/;
/** Aliases can multiply a small file without end. */
const MOST_ALIASED_NODES = 100_000;
const DEEPEST = 40;

export const isWorkflow = (path: string) => /^\.(github|gitea|forgejo)\/workflows\/.+\.ya?ml$/i.test(path);

export const isOutOfView = (key: string | undefined) => key?.startsWith("?") === true;

class TooManyAliases extends Error {}

/** Undefined if its aliases multiply too far, or lead in a circle. */
export function settingsOf(excerpts: Excerpt[], whole: boolean): Setting[] | undefined {
  try {
    return excerpts.flatMap((excerpt) => (whole ? parsed(excerpt, []) : fragmentSettings(excerpt)));
  } catch (error) {
    if (error instanceof TooManyAliases) return undefined;
    throw error;
  }
}

/**
 * A hunk starts at any depth, even inside a script, and climbs out from there. Each stretch at one depth is
 * YAML by itself. Lines under no key become one setting whose whole path is out of view.
 */
function fragmentSettings({ start, lines }: Excerpt): Setting[] {
  const stretches: (Excerpt & { indent: number; shape: string })[] = [];
  for (const [index, text] of lines.entries()) {
    const [indent, shape] = [text.search(/[^ ]/), shapeOf(text)];
    const last = stretches.at(-1);
    if (last && continues(last, indent, shape)) last.lines.push(text);
    else if (shape !== "blank") stretches.push({ start: start + index, lines: [text], indent, shape });
  }
  return stretches.flatMap((stretch) => {
    const unseen = [`?${stretch.start}`];
    if (stretch.shape !== "text") return parsed(stretch, stretch.indent === 0 ? [] : unseen);
    const source = stretch.lines.join("\n");
    return [{ path: unseen, value: source, source, line: stretch.start }];
  });
}

function shapeOf(text: string): string {
  if (/^\s*(#|$|---$)/.test(text)) return "blank";
  if (/^ *- /.test(text)) return "item";
  // A trailing comma marks a property in a script's object.
  return KEY_LINE.test(text) && !text.endsWith(",") ? "key" : "text";
}

function continues(stretch: { indent: number; shape: string }, indent: number, shape: string): boolean {
  if (shape === "blank" || indent > stretch.indent) return true;
  if (stretch.shape === "text") return shape === "text" || indent === stretch.indent;
  // A list may stand at the same depth as its key.
  return indent === stretch.indent && (shape === stretch.shape || shape === "item");
}

function parsed({ start, lines }: Excerpt, root: string[]): Setting[] {
  const asWritten = read(lines);
  const { text, lineCounter, document } =
    asWritten.document.errors.length > 0 ? read(lines.map(mended)) : asWritten;
  const settings: Setting[] = [];
  const anchors = new Map<string, Node>();
  let aliased = 0;

  function walk(node: unknown, path: string[], aliases: number): void {
    if (aliases > DEEPEST || (aliases > 0 && aliased++ > MOST_ALIASED_NODES)) throw new TooManyAliases();
    if (path.length > DEEPEST) return;
    if (isAlias(node)) walk(anchors.get(node.source), path, aliases + 1);
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return;
    if (node.anchor) anchors.set(node.anchor, node);
    const line = start + lineCounter.linePos(node.range?.[0] ?? 0).line - 1;
    if (isScalar(node))
      settings.push({ path, value: String(node.value ?? "").trim(), source: sourceOf(node, text), line });
    else if (node.items.length === 0) settings.push({ path, value: "", source: "", line });
    else if (isSeq(node))
      for (const [index, item] of node.items.entries()) walk(item, [...path, `${index}`], aliases);
    else {
      for (const { key, value } of node.items) {
        const name = String(isScalar(key) ? key.value : key);
        walk(value, name === "<<" ? path : [...path, name], aliases);
      }
    }
  }

  walk(document.contents, root, 0);
  return settings;
}

function read(lines: string[]) {
  const [text, lineCounter] = [lines.join("\n"), new LineCounter()];
  return {
    text,
    lineCounter,
    document: parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false }),
  };
}

/** A colon in an unquoted command is a common slip, and would hide the command and the steps after it. */
function mended(line: string): string {
  const key = KEY_LINE.exec(line)?.[0] ?? line;
  const value = line.slice(key.length).trim();
  return /^[^"'{[|>&#].*: /.test(value) ? key + JSON.stringify(value) : line;
}

function sourceOf(node: Scalar, text: string): string {
  const isQuoted = node.type === "QUOTE_DOUBLE" || node.type === "QUOTE_SINGLE";
  return isQuoted ? String(node.value).replaceAll("\n", " ") : text.slice(node.range?.[0], node.range?.[1]);
}

/** Finds the action that an input under `with` is given to, where that is in view. */
export function actionFinder(settings: Setting[]): (input: Setting) => string | undefined {
  const actions = new Map(
    settings
      .filter(({ path }) => path.at(-1) === "uses")
      .map(({ path, value }) => [path.slice(0, -1).join("\n"), value]),
  );
  return ({ path }) => actions.get(path.slice(0, -2).join("\n"));
}

export function isInput({ path }: Setting, name: string): boolean {
  return path.at(-1) === name && (path.at(-2) === "with" || isOutOfView(path.at(-2)));
}

const LOOKS_LIKE_CODE =
  /^\s*(echo|printf|git|gh|curl|wget|cat|cd|npm|npx|yarn|pnpm|node|python3?|bash|sh|make|docker|export|const|let|var|await|return|fi|done|then)\b|^\s*(if \[|\.\/|--\w|\w+=|(console|core|github\.rest)\.)|^\s*[a-z][\w./-]* (--?\w|["'])|\$\(|>>| \\$/;

/** A `run:` script, or lines under no key in view that read like one. */
export function isScript({ path, source }: Setting): boolean {
  if (isOutOfView(path.at(-1))) return source.split("\n").some((line) => LOOKS_LIKE_CODE.test(line));
  return path.at(-1) === "run" && !["with", "env", "outputs"].includes(path.at(-2) ?? "");
}
