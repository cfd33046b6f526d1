import { Ajv, type SchemaObject, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import { once, readPublished } from "../published.ts";

export const description = once(() => readPublished("@octokit/openapi", "generated/api.github.com.json"));

const targets = new Map<string, SchemaObject>();

export function resolved(node: SchemaObject): SchemaObject {
  const { $ref } = node;
  if (!$ref) return node;
  const target =
    targets.get($ref) ??
    resolved(
      $ref
        .split("/")
        .slice(1)
        .reduce((parent, step) => parent[step], description()),
    );
  targets.set($ref, target);
  return target;
}

const ajv = once(() =>
  addFormats(
    new Ajv({
      strict: false,
      logger: false,
      validateSchema: false,
      inlineRefs: false,
      code: { optimize: false },
    }),
  ),
);
const registered = new Set<string>();
const validators = new Map<SchemaObject, ValidateFunction>();

/** Turns OpenAPI's dialect into JSON Schema, and registers only the components that are reached. */
function converted(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(converted);
  if (typeof node !== "object" || node === null) return node;
  const { $ref, nullable, example: _, examples: __, discriminator: ___, ...rest } = node as SchemaObject;
  if (typeof $ref === "string") return { $ref: register($ref) };
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, converted(value)]));
  return nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
}

function register($ref: string): string {
  const key = $ref.slice($ref.lastIndexOf("/") + 1);
  if (!registered.has(key)) {
    registered.add(key);
    ajv().addSchema(converted(resolved({ $ref })) as SchemaObject, key);
  }
  return key;
}

/** Stricter than the schema: GitHub would ignore a misspelt field, so a test must not. */
export function problemsWith(schema: SchemaObject, value: unknown): string[] {
  const validate = validators.get(schema) ?? ajv().compile(converted(schema) as SchemaObject);
  validators.set(schema, validate);
  return validate(value) ? unknownFields(schema, value) : [ajv().errorsText(validate.errors)];
}

function unknownFields(given: SchemaObject, value: unknown): string[] {
  const { properties, items, required = [] } = resolved(given);
  if (Array.isArray(value)) return items ? value.flatMap((item) => unknownFields(items, item)) : [];
  if (!properties || typeof value !== "object" || value === null) return [];
  // The description requires some fields that it does not describe.
  return Object.entries(value).flatMap(([key, field]) =>
    key in properties || required.includes(key)
      ? unknownFields(properties[key] ?? {}, field)
      : [`unknown field ${key}`],
  );
}

const BLANKS: Record<string, unknown> = {
  uri: "https://github.test/",
  "date-time": "2020-01-01T00:00:00Z",
  string: "",
  integer: 0,
  number: 0,
  boolean: false,
};

/** Fills in the required fields that a route leaves out, so that a route states only what it models. */
export function completed(given: SchemaObject, value: unknown): unknown {
  const schema = resolved(given);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (schema.type === "array")
    return ((value ?? []) as unknown[]).map((item) => completed(schema.items, item));
  if (!schema.properties) {
    const fits = (one: SchemaObject) =>
      one.additionalProperties === false && !problemsWith(one, value).length;
    const choice = schema.anyOf?.find(fits) ?? (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.[0];
    if (choice) return completed(choice, value);
    return value ?? schema.enum?.[0] ?? BLANKS[schema.format] ?? BLANKS[schema.type] ?? {};
  }
  const stated = (value ?? {}) as Record<string, unknown>;
  const whole: Record<string, unknown> = {};
  for (const key of schema.required ?? []) whole[key] = completed(schema.properties[key] ?? {}, stated[key]);
  for (const [key, field] of Object.entries(stated))
    if (field !== undefined && !(key in whole)) whole[key] = completed(schema.properties[key] ?? {}, field);
  return whole;
}
