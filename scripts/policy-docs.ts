import { type JsonSchema, policyJsonSchema } from "../src/policy/json-schema.ts";

const INTRODUCTION = `# Policy reference

<!-- Generated from src/policy/schema.ts by \`npm run docs\`. -->

The policy is \`.github/reeve.yml\` or \`.gitea/reeve.yml\`, read from the default branch and never from a pull request.
\`--config FILE\` stands in for it in every command. With no file, the defaults below hold.
[examples/reeve.yml](../examples/reeve.yml) is a starting point, and editors can use
[schema/reeve.schema.json](../schema/reeve.schema.json).

An unknown key is an error that gives the line and the nearest known key. Letter case does not matter in keys and
fixed words, and a list of one may be written as a plain value. A broken policy stops all automation, and says so on
each pull request.
`;

const isSchema = (schema: unknown): schema is JsonSchema => typeof schema === "object";
const code = (value: unknown) => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  return { array: "list", object: "map" }[String(schema.type)] ?? String(schema.type);
}

function table(entries: [string, JsonSchema][]): string {
  const rows = entries.map(([key, schema]) => {
    const fallback = schema.default === undefined ? "" : code(schema.default);
    return `| ${code(key)} | ${typeOf(schema)} | ${fallback} | ${schema.description ?? ""} |`;
  });
  return ["| Key | Type | Default | Meaning |", "|---|---|---|---|", ...rows].join("\n");
}

function propertiesOf(schema: JsonSchema, prefix = ""): [string, JsonSchema][] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, value]) =>
    isSchema(value) ? [[prefix + key, value]] : [],
  );
}

function leavesOf(schema: JsonSchema, prefix: string): [string, JsonSchema][] {
  return propertiesOf(schema, prefix).flatMap(([key, value]) =>
    value.properties ? leavesOf(value, `${key}.`) : [[key, value]],
  );
}

/** The generated files, by path. */
export function policyDocs(): Record<string, string> {
  const schema = policyJsonSchema();
  const keys = propertiesOf(schema);
  const sections = keys
    .filter(([, section]) => section.properties)
    .map(([key, section]) => `## ${key}\n\n${section.description}\n\n${table(leavesOf(section, `${key}.`))}`);
  return {
    "docs/policy.md": `${[INTRODUCTION.trim(), table(keys.filter(([, key]) => !key.properties)), ...sections].join("\n\n")}\n`,
    "schema/reeve.schema.json": `${JSON.stringify({ title: "Reeve policy", ...schema }, null, 2)}\n`,
  };
}
