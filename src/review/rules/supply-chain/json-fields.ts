import { type Excerpt, numbered } from "../sides.ts";

/** Stands for the enclosing keys that a hunk does not show. */
export const OUT_OF_VIEW = "\0";

/** A string value, with its key and the keys around it, outermost first. An array's items take its key. */
export type Field = { parents: string[]; name: string; value: string; line: number };

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]:,]/g;
const DEEPEST = 32;

/** Reads any stretch of a JSON file, which a JSON parser cannot, and keeps the line numbers. */
export function jsonFields(excerpt: Excerpt): Field[] {
  const fields: Field[] = [];
  const fromTop = excerpt.start === 1;
  const open: { name: string | undefined; isArray: boolean }[] = [];
  let name: string | undefined;
  let last = { value: "", line: 0 };
  for (const { token, line } of tokensOf(excerpt)) {
    if (token === ":") name = last.value;
    else if (token === ",") name = undefined;
    else if (token === "{" || token === "[") {
      open.push({ name, isArray: token === "[" });
      name = undefined;
    } else if (token === "}" || token === "]") {
      open.pop();
      name = undefined;
    } else {
      last = { value: unquoted(token), line };
      if (name === undefined && !open.at(-1)?.isArray) continue;
      const keys = [...open.slice(0, DEEPEST).map((level) => level.name), name].flatMap((key) => key ?? []);
      const parents = keys.slice(0, -1);
      fields.push({
        parents: fromTop ? parents : [OUT_OF_VIEW, ...parents],
        name: keys.at(-1) ?? "",
        ...last,
      });
    }
  }
  return fields;
}

function* tokensOf(excerpt: Excerpt): Generator<{ token: string; line: number }> {
  for (const { text, line } of numbered(excerpt)) {
    for (const [token] of text.matchAll(TOKEN)) yield { token, line };
  }
}

function unquoted(token: string): string {
  try {
    return String(JSON.parse(token));
  } catch {
    return token.slice(1);
  }
}

/** The keys that enclose a field, as far as they are in view. */
export function parentsInView(field: Field): string[] {
  return field.parents.filter((parent) => parent !== OUT_OF_VIEW);
}

export function isVersionRange(value: string): boolean {
  if (/^(latest|next|(workspace|catalog|npm):\S*)$/.test(value)) return true;
  return (
    /[\d*]/.test(value) &&
    value.split(/\s+|\|\|/).every((part) => /^[\^~<>=v-]*([\d*][\d.x*]*([+-][\w.+-]+)?)?$/.test(part))
  );
}
