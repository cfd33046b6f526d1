import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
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

const LONGEST_PARSE_MS = 1_000;
const ALL_PARSES_MS = 5_000;
const MOST_FUNCTIONS = 5_000;

/** Outer functions come before those inside them. None for another language, or a parse that was given up. */
export type FindFunctions = (path: string, text: string) => Promise<FunctionSpan[]>;

/** One finder serves one change, whose files share an allowance of time. */
export function functionFinder(): FindFunctions {
  let spentMs = 0;
  return async (path, text) => {
    const grammar = GRAMMARS.find(({ extensions }) => extensions.includes(extensionOf(path)));
    if (!grammar || spentMs > ALL_PARSES_MS) return [];
    runtime ??= startRuntime();
    const parser = await (await runtime).parserFor(grammar);
    const start = performance.now();
    const spans = guarded(() => functionsIn(text, parser, grammar));
    spentMs += performance.now() - start;
    return spans;
  };
}

/**
 * A stranger wrote the file, and deep nesting can make tree-sitter overrun its stack or spin where it
 * never looks at its own time limit. A script's timeout stops WebAssembly too.
 */
function guarded(parse: () => FunctionSpan[]): FunctionSpan[] {
  try {
    return runInNewContext("parse()", { parse }, { timeout: LONGEST_PARSE_MS });
  } catch {
    // Its memory may be corrupt now.
    runtime = undefined;
    return [];
  }
}

function functionsIn(text: string, parser: TreeSitter.Parser, { functions }: Grammar): FunctionSpan[] {
  const tree = parser.parse(text);
  const nodes = tree?.rootNode.descendantsOfType(functions) ?? [];
  const spans = nodes.length > MOST_FUNCTIONS ? [] : nodes.flatMap((node) => (node ? [spanOf(node)] : []));
  // The garbage collector frees nothing inside a runtime that lives on.
  tree?.delete();
  return spans;
}

function spanOf(node: TreeSitter.Node): FunctionSpan {
  const first = withDecorators(node).startPosition.row + 1;
  const body = node.childForFieldName("body") ?? node;
  return { first, bodyStart: body.startPosition.row + 1, last: node.endPosition.row + 1 };
}

/** A decorator often holds what matters most, such as a route or a permission. */
function withDecorators(node: TreeSitter.Node): TreeSitter.Node {
  if (node.type !== "function_definition") return node;
  return node.parent?.type === "decorated_definition" ? node.parent : node;
}

const LIBRARY = "@vscode/tree-sitter-wasm";

let runtime: ReturnType<typeof startRuntime> | undefined;

async function startRuntime() {
  const require = createRequire(import.meta.url);
  // The library keeps its one WebAssembly instance in the module, so a new instance takes a new module.
  delete require.cache[require.resolve(LIBRARY)];
  const { Language, Parser }: typeof TreeSitter = require(LIBRARY);
  await Parser.init();

  const parsers = new Map<Grammar, Promise<TreeSitter.Parser>>();
  async function load({ name }: Grammar): Promise<TreeSitter.Parser> {
    const language = await Language.load(require.resolve(`${LIBRARY}/wasm/tree-sitter-${name}.wasm`));
    return new Parser().setLanguage(language);
  }
  return {
    parserFor(grammar: Grammar): Promise<TreeSitter.Parser> {
      const parser = parsers.get(grammar) ?? load(grammar);
      parsers.set(grammar, parser);
      return parser;
    },
  };
}
