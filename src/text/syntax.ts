import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { withinTime } from "./time-limit.ts";

export type SyntaxNode = TreeSitter.Node;

const EXTENSIONS = {
  typescript: ["ts", "mts", "cts"],
  tsx: ["tsx"],
  javascript: ["js", "jsx", "mjs", "cjs"],
  python: ["py", "pyi"],
  go: ["go"],
  rust: ["rs"],
  java: ["java"],
};

const LONGEST_PARSE_MS = 1_000;

const grammarOf = (extension: string) =>
  Object.entries(EXTENSIONS).find(([, extensions]) => extensions.includes(extension))?.[0];

export const hasGrammar = (extension: string) => grammarOf(extension) !== undefined;

/**
 * What `read` makes of a file's syntax tree, whose nodes it may not keep. Undefined for another language, or a parse
 * that was given up: a stranger wrote the file, and deep nesting can make tree-sitter overrun its stack or spin where
 * it never looks at its own time limit.
 */
export async function readSyntax<Result>(
  extension: string,
  text: string,
  read: (root: SyntaxNode) => Result,
): Promise<Result | undefined> {
  const grammar = grammarOf(extension);
  if (!grammar) return undefined;
  runtime ??= startRuntime();
  const parser = await (await runtime).parserFor(grammar);
  const result = withinTime(LONGEST_PARSE_MS, () => {
    const tree = parser.parse(text);
    const found = tree ? read(tree.rootNode) : undefined;
    // The garbage collector frees nothing inside a runtime that lives on.
    tree?.delete();
    return found;
  });
  // Its memory may be corrupt now.
  if (result === undefined) runtime = undefined;
  return result;
}

const LIBRARY = "@vscode/tree-sitter-wasm";

let runtime: ReturnType<typeof startRuntime> | undefined;

async function startRuntime() {
  const require = createRequire(import.meta.url);
  // The library keeps its one WebAssembly instance in the module, so a new instance takes a new module.
  delete require.cache[require.resolve(LIBRARY)];
  const { Language, Parser }: typeof TreeSitter = require(LIBRARY);
  await Parser.init();

  const parsers = new Map<string, Promise<TreeSitter.Parser>>();
  async function load(name: string): Promise<TreeSitter.Parser> {
    const language = await Language.load(require.resolve(`${LIBRARY}/wasm/tree-sitter-${name}.wasm`));
    return new Parser().setLanguage(language);
  }
  return {
    parserFor(grammar: string): Promise<TreeSitter.Parser> {
      const parser = parsers.get(grammar) ?? load(grammar);
      parsers.set(grammar, parser);
      return parser;
    },
  };
}
