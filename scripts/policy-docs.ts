import { type JsonSchema, policyJsonSchema } from "../src/policy/json-schema.ts";
import { BUILT_IN_SENSITIVE_PATHS } from "../src/policy/sensitive-paths.ts";
import { generatedFrom } from "./generated-page.ts";

const INTRODUCTION = `# Policy reference

${generatedFrom("src/policy")}

The policy is \`reeve.yml\` in \`.github/\`, \`.gitea/\`, \`.forgejo/\` or \`.gitlab/\`, read from the default branch and never from a pull request.
\`--config FILE\` stands in for it in every command. With no file, the defaults below hold.
[examples/reeve.yml](../examples/reeve.yml) is a starting point, and editors can use
[schema/reeve.schema.json](../schema/reeve.schema.json).

An unknown key is an error that gives the line and the nearest known key. Letter case does not matter in keys and
fixed words, and a list of one may be written as a plain value. A broken policy stops all automation, and says so on
each pull request.
`;

const GLOBS = `## Globs

Globs are [picomatch](https://github.com/micromatch/picomatch)'s, from the repository's root: \`*.sql\` is in the root
only, and \`**/*.sql\` anywhere. Dot files match like any other. \`!\` makes an exception, which wins wherever it stands in
the list. \`reeve doctor\` names each glob that matches nothing.

A list that protects takes in all that a glob could mean. A list that exempts takes only what the glob spells out.

| | Protects | Exempts |
|---|---|---|
| Keys | \`merge.sensitivePaths\`, \`review.sensitivePaths\`, \`fix.protectedPaths\`, \`labels.paths\`, the \`paths\` of a rule or a specialist, each key of \`review.instructions\`, a merge rule's \`when\` | \`review.ignore\`, \`review.generated\`, a rule's \`ignore\`, \`merge.branches\`, a merge rule's \`unless\` |
| \`billing/\`, \`billing\`, \`/billing/**\` | All that is in the folder | Nothing in it: write \`billing/**\` |
| \`app/(admin)/**\`, \`app/[...slug]/**\` | The folder of that name | Nothing: write \`app/\\(admin\\)/**\` |
| \`docs/*\` | The folder's own files; in \`fix.protectedPaths\`, all below it | The folder's own files |
| Letter case | Ignored, except in an exception | Counts, except in an exception |
| An exception | Takes away a folder, or a name with brackets, too | The same |
| Only exceptions | Every other file, with the exceptions read as exemptions. In \`merge.sensitivePaths\`, the built-in list without them | Refused. In \`merge.branches\`, every other branch |

These are refused as ambiguous, with the line and the cure:

- a backslash that escapes no bracket or sign, \`..\`, \`//\`, \`[!a]\` (write \`[^a]\`), or several globs in one item;
- \`!(a)\` beside other globs (write \`!./(a)\` for the exception, or \`./!(a)\` for the extglob);
- in a list that protects, a glob that an exception wholly takes away;
- in \`merge.sensitivePaths\`, only exceptions, when one names nothing on the built-in list;
- \`!\` in a list of logins, required checks or instruction files.

A glob has at most 1,000 characters, and a list at most 200 exceptions.

### Production branches

No glob in \`merge.branches\` reaches \`main\`, \`master\`, \`trunk\`, \`stable\`, \`live\`, \`deploy\`, \`gh-pages\`, \`prod\` or
\`production\`, nor names such as \`prod-eu\`, \`production/eu\` and \`env/prod\`. Name each in full.

### Built-in sensitive paths

\`\`\`text
${BUILT_IN_SENSITIVE_PATHS.join("\n")}
\`\`\`

## CODEOWNERS

The gate reads the first of these files on the default branch. A file that the forge ignores still counts when there
is no other, in the syntax of the forge that would read it. \`merge.codeOwners: false\` switches all of this off.

| Forge | Where it looks | Patterns | Also read by Reeve |
|---|---|---|---|
| GitHub | \`.github/\`, the root, \`docs/\` | As in \`.gitignore\`. The last match decides | The others' folders |
| Gitea, Forgejo | The root, \`docs/\`, \`.gitea/\`, and on Forgejo \`.forgejo/\` | Regular expressions. Every match counts | The others' folders |
| GitLab | The root, \`docs/\`, \`.gitlab/\` | Globs. The last match of each section decides | The others' folders |

A line that the forge misreads still protects: on Gitea a glob such as \`/billing/\`, on GitLab a folder without its last slash, and on GitHub owners with commas or
without \`@\`. \`reeve doctor\` names such files and lines.`;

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
  return propertiesOf(schema, prefix).flatMap(([key, value]) => {
    // Its keys are those of `when`, which stands above it.
    if (key.endsWith("[].unless")) return [[key, value]];
    if (value.properties) return leavesOf(value, `${key}.`);
    return [[key, value], ...(isSchema(value.items) ? leavesOf(value.items, `${key}[].`) : [])];
  });
}

/** The generated files, by path. */
export function policyDocs(): Record<string, string> {
  const schema = policyJsonSchema();
  const keys = propertiesOf(schema);
  const sections = keys
    .filter(([, section]) => section.properties)
    .map(([key, section]) => `## ${key}\n\n${section.description}\n\n${table(leavesOf(section, `${key}.`))}`);
  return {
    "docs/policy.md": `${[INTRODUCTION.trim(), table(keys.filter(([, key]) => !key.properties)), ...sections, GLOBS].join("\n\n")}\n`,
    "schema/reeve.schema.json": `${JSON.stringify({ title: "Reeve policy", ...schema }, null, 2)}\n`,
  };
}
