import { extensionOf, isProse } from "../../../domain/file-kinds.ts";
import { hasGrammar, readSyntax, type SyntaxNode } from "../../../text/syntax.ts";
import { withinTime } from "../../../text/time-limit.ts";
import { escaped } from "./pattern.ts";
import { type FileHits, linesOf } from "./scan.ts";

/** Indexes of lines, inclusive. `named` is the line that holds the name. */
type Span = { first: number; named: number; last: number };

export type Definition = Span & { file: FileHits; lines: string[] };

/** In all the files of one call. The likeliest come first, and the rest are judged by their layout. */
const MOST_PARSED_BYTES = 500_000;
const LONGEST_MS = 5_000;
const LONGEST_LINE = 500;
const LONGEST_COMMENT = 12;
const LONGEST_SIGNATURE = 30;

const DEFINING_NODE =
  /_(declaration|definition|item|spec|signature|declarator|elem|alias)$|^enum_(variant|constant|assignment)$/;
const ASSIGNING_NODE = /^(assignment|assignment_expression|pair)$/;
const FUNCTION_NODE = /^(func|arrow_function|lambda|generator_function|closure)/;
/** What these name is known only inside one function. */
const LOCAL_NODE = /^(variable_declarator|var_spec|const_spec|assignment)$/;
const WRAPPING_NODE = /^(decorated_definition|export_statement|lexical_declaration|variable_declaration)$/;

const KEYWORD =
  "def|defp|defmodule|defmacro|class|module|function|func|fun|fn|sub|proc|struct|union|enum|interface|trait|" +
  "protocol|record|object|namespace|type|typealias|message|service|macro_rules!";
const MODIFIER = "export|pub|public|private|protected|internal|static|final|const|readonly";
const STATEMENT =
  /^\s*(return|else|if|while|for|switch|case|do|new|throw|await|yield|goto|using|not|and|or)\b/;
const COMMENT = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|$)|--)/;
const ANNOTATION = /^\s*(@\w|#\[|\[[A-Z])/;

/** Where the files define the name: by their syntax where there is a grammar, and otherwise by their layout. */
export async function definitionsOf(name: string, found: FileHits[]): Promise<Definition[]> {
  const deadline = performance.now() + LONGEST_MS;
  const timeLeft = () => deadline - performance.now();
  const read = layoutReader(name);
  const byLayout = (file: FileHits) =>
    (timeLeft() > 0 && withinTime(timeLeft(), () => read(linesOf(file.maskedText()), file.hits))) || [];
  const guesses = found
    .filter(({ path }) => !isProse(path))
    .map((file) => ({ file, spans: byLayout(file) }))
    .sort((one, other) => Math.sign(other.spans.length) - Math.sign(one.spans.length));

  const definitions: Definition[] = [];
  let room = MOST_PARSED_BYTES;
  for (const { file, spans } of guesses) {
    const [text, extension] = [file.maskedText(), extensionOf(file.path)];
    const mayParse = hasGrammar(extension) && text.length <= room && timeLeft() > 0;
    if (mayParse) room -= text.length;
    if (!mayParse && spans.length === 0) continue;
    const lines = linesOf(text);
    const parsed = mayParse && (await readSyntax(extension, text, (root) => bySyntax(root, name, spans)));
    let end = -1;
    for (const span of parsed || spans) {
      // A constructor comes with its class.
      if (span.last > end) definitions.push({ ...withComment(span, lines), file, lines });
      end = Math.max(end, span.last);
    }
  }
  return definitions;
}

/** A grammar cannot see into a macro's arguments or a faulty stretch, so there the guesses stand. */
function bySyntax(root: SyntaxNode, name: string, guesses: Span[]): Span[] {
  const names = ["identifier", "type_identifier", "field_identifier", "property_identifier"];
  const spans = new Map<number, Span>();
  for (const node of root.descendantsOfType([...names, "private_property_identifier"])) {
    if (!node || node.endIndex - node.startIndex > name.length + 1) continue;
    if (node.text.replace(/^#/, "") !== name) continue;
    const named = node.startPosition.row;
    const guess = guesses.find((span) => span.named === named);
    if (guess && /^(token_tree|ERROR)$/.test(node.parent?.type ?? "")) spans.set(named, guess);
    let whole = definedBy(node);
    if (!whole) continue;
    while (whole.parent && WRAPPING_NODE.test(whole.parent.type)) whole = whole.parent;
    const { row, column } = whole.endPosition;
    spans.set(named, { first: whole.startPosition.row, named, last: column === 0 ? row - 1 : row });
  }
  return [...spans.values()];
}

function definedBy(name: SyntaxNode): SyntaxNode | undefined {
  // As in `exports.name = function`.
  const isMember = name.type === "property_identifier" && name.parent?.type === "member_expression";
  const target = isMember ? name.parent : name;
  const node = target?.parent;
  const field = (...fields: string[]) => fields.map((it) => node?.childForFieldName(it)).find(Boolean);
  if (!node || field("name", "left", "key", "property")?.id !== target.id) return undefined;
  const isFunction = FUNCTION_NODE.test(field("value", "right")?.type ?? "");
  if (isFunction) return DEFINING_NODE.test(node.type) || ASSIGNING_NODE.test(node.type) ? node : undefined;
  if (LOCAL_NODE.test(node.type)) return isInFunction(node) ? undefined : node;
  return DEFINING_NODE.test(node.type) && !node.type.includes("parameter") ? node : undefined;
}

function isInFunction(node: SyntaxNode): boolean {
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (FUNCTION_NODE.test(outer.type) || /^(method|constructor)_/.test(outer.type)) return true;
  }
  return false;
}

function layoutReader(name: string): (lines: string[], hits: number[]) => Span[] {
  const word = `${escaped(name)}(?![\\w$])`;
  const declares = new RegExp(
    [
      String.raw`^\s*(?:[\w()]+ +){0,5}(?:${KEYWORD}) +(?:\([^()]*\) *|[\w:]+[.:])?${word}(?! +[*&\w]+ *[;,=[()]| +\*|[;,)])`,
      String.raw`^\s*# *define +${word}`,
      String.raw`^(?:(?:\s*(?:${MODIFIER}) |\w)[^=(]*[ *&])?${word}(?:\[\w*\])* *(?::[^=]*|\?)?=(?![=>])`,
      String.raw`^typedef\b[^(]*(?:\b${word} *;|\( *\* *${word})`,
    ].join("|"),
  );
  const opensFunction = new RegExp(String.raw`^(?:[\w\s*&:<>,[\]?~]*[\s*&:~])?${word} *(?:<[^()]*>)?\(`);
  const closesType = new RegExp(String.raw`^\} *${word} *;`);

  return (lines, hits) =>
    hits.flatMap((named) => {
      const line = lines[named] ?? "";
      if (line.length > LONGEST_LINE || COMMENT.test(line) || STATEMENT.test(line)) return [];
      if (closesType.test(line)) return [{ first: startOfType(lines, named), named, last: named }];
      const isDefinition = declares.test(line) || (opensFunction.test(line) && hasBody(lines, named));
      return isDefinition ? [{ first: named, named, last: endOfBlock(lines, named) }] : [];
    });
}

/** A brace follows the parameters, where a call or a prototype has a semicolon, an operator or a further bracket. */
function hasBody(lines: string[], named: number): boolean {
  const text = lines.slice(named, named + LONGEST_SIGNATURE).join("\n");
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth === 0) return /^(?:[^;(){}\n]{0,200}\n?[ \t]{0,80}\{| *=>)/.test(text.slice(index + 1));
  }
  return false;
}

/** A block goes on while its lines are indented further. Braces are not counted, since `#if` unbalances them. */
function endOfBlock(lines: string[], first: number): number {
  const indentOf = (index: number) => lines[index]?.search(/\S/) ?? 0;
  const isMacro = /^\s*#/.test(lines[first] ?? "");
  let last = first;
  for (let index = first + 1; index < lines.length; index++) {
    const line = lines[index]?.trim() ?? "";
    const isContinued = lines[index - 1]?.endsWith("\\");
    if (isMacro && !isContinued) break;
    const isInside = isContinued || indentOf(index) > indentOf(first) || /^\{|^[)\]}].*[{:]$|^\)$/.test(line);
    // Directives, labels and comments are often written at the margin.
    const isAside = /^$|^#|^\w+:$|^(rescue|ensure|where)\b/.test(line) || COMMENT.test(line);
    if (isInside) last = index;
    else if (!isAside)
      return indentOf(index) === indentOf(first) && /^([)\]}]|end\b)/.test(line) ? index : last;
  }
  return last;
}

function startOfType(lines: string[], last: number): number {
  let first = last - 1;
  while (first > 0 && !/^[a-z}]/.test(lines[first] ?? "")) first--;
  return lines[first]?.startsWith("typedef") ? first : last;
}

/** The comment above a definition often states its contract. */
function withComment(span: Span, lines: string[]): Span {
  let { first } = span;
  const isAbove = (line = "") => COMMENT.test(line) || ANNOTATION.test(line);
  while (span.first - first < LONGEST_COMMENT && isAbove(lines[first - 1])) first--;
  return { ...span, first };
}
