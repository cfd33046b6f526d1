import { createRequire } from "node:module";
import type { Language, Node } from "@vscode/tree-sitter-wasm";
import { extensionOf } from "../../domain/file-kinds.ts";

/** Line numbers, from 1 and inclusive. The signature runs from `first` to `bodyStart`. */
export type FunctionSpan = { first: number; bodyStart: number; last: number };

type Grammar = { name: string; extensions: string[]; functions: string[] };

const SCRIPT_FUNCTIONS = [
  "function_declaration",
  "function_expression",
  "generator_function",
  "generator_function_declaration",
  "arrow_function",
  "method_definition",
];

const GRAMMARS: Grammar[] = [
  { name: "typescript", extensions: ["ts", "mts", "cts"], functions: SCRIPT_FUNCTIONS },
  { name: "tsx", extensions: ["tsx"], functions: SCRIPT_FUNCTIONS },
  { name: "javascript", extensions: ["js", "jsx", "mjs", "cjs"], functions: SCRIPT_FUNCTIONS },
  { name: "python", extensions: ["py", "pyi"], functions: ["function_definition"] },
  {
    name: "go",
    extensions: ["go"],
    functions: ["function_declaration", "method_declaration", "func_literal"],
  },
  { name: "rust", extensions: ["rs"], functions: ["function_item"] },
  {
    name: "java",
    extensions: ["java"],
    functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
  },
];

/** Recovering from syntax errors can take far longer than parsing, and a stranger wrote the file. */
const LONGEST_PARSE_MS = 1_000;

/** Outer functions come before those inside them. None for another language, or a parse that was given up. */
export async function functionsIn(path: string, text: string): Promise<FunctionSpan[]> {
  const grammar = GRAMMARS.find(({ extensions }) => extensions.includes(extensionOf(path)));
  if (!grammar) return [];
  const language = await languageOf(grammar);
  const parser = new (await treeSitter()).Parser();
  try {
    const deadline = performance.now() + LONGEST_PARSE_MS;
    const progressCallback = () => performance.now() > deadline;
    const tree = parser.setLanguage(language).parse(text, null, { progressCallback });
    try {
      const nodes = tree?.rootNode.descendantsOfType(grammar.functions) ?? [];
      return nodes.flatMap((node) => (node ? [spanOf(node)] : []));
    } finally {
      // WebAssembly memory is not garbage-collected.
      tree?.delete();
    }
  } finally {
    parser.delete();
  }
}

function spanOf(node: Node): FunctionSpan {
  const first = withDecorators(node).startPosition.row + 1;
  const body = node.childForFieldName("body") ?? node;
  return { first, bodyStart: body.startPosition.row + 1, last: node.endPosition.row + 1 };
}

/** A decorator often holds what matters most, such as a route or a permission. */
function withDecorators(node: Node): Node {
  if (node.type !== "function_definition") return node;
  return node.parent?.type === "decorated_definition" ? node.parent : node;
}

let runtime: ReturnType<typeof startTreeSitter> | undefined;
const languages = new Map<Grammar, Promise<Language>>();

function treeSitter() {
  runtime ??= startTreeSitter();
  return runtime;
}

async function startTreeSitter() {
  const { default: library } = await import("@vscode/tree-sitter-wasm");
  await library.Parser.init();
  return library;
}

function languageOf(grammar: Grammar): Promise<Language> {
  const language = languages.get(grammar) ?? loadLanguage(grammar);
  languages.set(grammar, language);
  return language;
}

async function loadLanguage({ name }: Grammar): Promise<Language> {
  const file = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;
  return (await treeSitter()).Language.load(createRequire(import.meta.url).resolve(file));
}
