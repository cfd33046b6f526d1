import { closest } from "fastest-levenshtein";
import type { JsonSchema } from "./json-schema.ts";

export type KeyPath = readonly PropertyKey[];
type Refuse = (path: KeyPath, problem: string, cure: string) => never;

/** Not `1.000`, which is a thousand in much of the world. */
const NUMERAL = /^\d+(\.\d\d?)?$/;

const BOOLEAN_WORDS = new Map([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
]);

/**
 * Rewrites spellings with one possible meaning (other letter case, `off`, an empty section, one item
 * for a list, a number in quotes) to the schema's own, and refuses unknown keys. The schema finds the rest.
 */
export function normalize(value: unknown, schema: JsonSchema, refuse: Refuse, path: KeyPath = []): unknown {
  const shapes = schema.anyOf ?? [schema];
  const shape = (type: string) => shapes.find((candidate) => candidate.type === type);
  const items = shape("array")?.items;
  if (typeof items === "object" && !Array.isArray(items)) {
    const isOne = typeof value === "string" || (items.type === "object" && !Array.isArray(value));
    const list = isOne ? [value] : value;
    if (Array.isArray(list))
      return list.map((item, index) => normalize(item, items, refuse, [...path, index]));
  }
  if (typeof value === "string") {
    const word = value.toLowerCase();
    if ((shape("integer") ?? shape("number")) && NUMERAL.test(value)) return Number(value);
    if (shape("boolean")) return BOOLEAN_WORDS.get(word) ?? value;
    return schema.enum?.includes(word) ? word : value;
  }
  const map = shape("object");
  if (!map || typeof value !== "object" || value === null || Array.isArray(value)) return value;

  const normal = new Map<string, unknown>();
  for (const [written, item] of Object.entries(value)) {
    const itemPath = [...path, written];
    const [key, itemSchema] = propertyOf(map, written) ?? refuseUnknown(map, itemPath, refuse);
    if (normal.has(key)) refuse(itemPath, `"${key}" is set twice`, "Keep one of them.");
    if (item === null) refuseBlank(itemSchema, itemPath, refuse);
    else normal.set(key, normalize(item, itemSchema, refuse, itemPath));
  }
  return Object.fromEntries(normal);
}

/** With every item commented out, `branches:` looks like none, and its default is all. */
function refuseBlank({ default: usual }: JsonSchema, path: KeyPath, refuse: Refuse): void {
  // Without one of its keys, a rule would ask for less or exempt more.
  if (path.some((step) => typeof step === "number"))
    refuse(path, `${path.join(".")} has no value`, "Give it one, or remove the key.");
  if (!Array.isArray(usual) || usual.length === 0) return;
  refuse(path, `${path.join(".")} has no value`, "Write [] for none, or remove the key for its default.");
}

function propertyOf(map: JsonSchema, written: string): [string, JsonSchema] | undefined {
  if (typeof map.additionalProperties === "object") return [written, map.additionalProperties];
  for (const [key, schema] of Object.entries(map.properties ?? {})) {
    if (key.toLowerCase() === written.toLowerCase() && typeof schema === "object") return [key, schema];
  }
  return undefined;
}

function refuseUnknown(map: JsonSchema, path: KeyPath, refuse: Refuse): never {
  const known = Object.keys(map.properties ?? {});
  const nearest = closest(String(path.at(-1)).slice(0, 100), known);
  return refuse(
    path,
    `unknown key ${JSON.stringify(path.join(".").slice(0, 200))}`,
    `Did you mean "${nearest}"? The keys here are: ${known.join(", ")}.`,
  );
}
