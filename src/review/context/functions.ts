import { extensionOf } from "../../domain/file-kinds.ts";
import { readSyntax, type SyntaxNode } from "../../text/syntax.ts";

/** Line numbers, from 1 and inclusive. The signature runs from `first` to `bodyStart`. */
export type FunctionSpan = { first: number; bodyStart: number; last: number };

/** Of all the grammars. No name means a function in one and something else in another. */
const FUNCTIONS = [
  ...["function_declaration", "function_expression", "generator_function", "generator_function_declaration"],
  ...["arrow_function", "method_definition", "function_definition", "func_literal", "function_item"],
  ...["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
];

const ALL_PARSES_MS = 5_000;
const MOST_FUNCTIONS = 5_000;

/** Outer functions come before those inside them. None for another language, or a parse that was given up. */
export type FindFunctions = (path: string, text: string) => Promise<FunctionSpan[]>;

/** One finder serves one change, whose files share an allowance of time. */
export function functionFinder(): FindFunctions {
  let spentMs = 0;
  return async (path, text) => {
    if (spentMs > ALL_PARSES_MS) return [];
    const start = performance.now();
    const spans = await readSyntax(extensionOf(path), text, functionsIn);
    spentMs += performance.now() - start;
    return spans ?? [];
  };
}

function functionsIn(root: SyntaxNode): FunctionSpan[] {
  const nodes = root.descendantsOfType(FUNCTIONS);
  return nodes.length > MOST_FUNCTIONS ? [] : nodes.flatMap((node) => (node ? [spanOf(node)] : []));
}

function spanOf(node: SyntaxNode): FunctionSpan {
  const first = withDecorators(node).startPosition.row + 1;
  const body = node.childForFieldName("body") ?? node;
  return { first, bodyStart: body.startPosition.row + 1, last: node.endPosition.row + 1 };
}

/** A decorator often holds what matters most, such as a route or a permission. */
function withDecorators(node: SyntaxNode): SyntaxNode {
  if (node.type !== "function_definition") return node;
  return node.parent?.type === "decorated_definition" ? node.parent : node;
}
