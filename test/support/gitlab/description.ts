import { readFileSync } from "node:fs";
import { Ajv, type SchemaObject, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import { parse } from "yaml";
import type { Answer } from "../exchange.ts";
import { once } from "../github/published.ts";
import {
  ANSWERED_WITH_201,
  OTHER_BODIES,
  OTHER_FIELDS,
  OTHER_PARAMETERS,
  OTHER_PATHS,
  OTHER_REPLIES,
} from "./deviations.ts";

/** GitLab's `doc/api/openapi/openapi_v3.yaml`. No package has it, so it is read only where a variable names it. */
export const publishedDescription = once(() => {
  const file = process.env.GITLAB_OPENAPI;
  if (!file) return undefined;
  const text = readFileSync(file, "utf8");
  return new Description(text.startsWith("{") ? JSON.parse(text) : parse(text, { maxAliasCount: -1 }));
});

const shapeOf = (operation: string) => operation.replace(/:\w+|\{\w+\}/g, "*");
const withoutNulls = (_: string, value: unknown) => value ?? undefined;

/** Stricter than the description: GitLab ignores a misspelt parameter, so a test must not. */
export class Description {
  readonly #schemas: Record<string, SchemaObject>;
  readonly #operations = new Map<string, SchemaObject>();
  readonly #validators = new Map<string, ValidateFunction>();
  readonly #ajv = { request: this.#newAjv("array"), reply: this.#newAjv(false) };

  constructor({ paths, components }: SchemaObject) {
    this.#schemas = components.schemas;
    for (const [path, methods] of Object.entries<SchemaObject>(paths))
      for (const [method, operation] of Object.entries(methods))
        this.#operations.set(shapeOf(`${method.toUpperCase()} ${path.replace("/api/v4", "")}`), operation);
  }

  /** `sent` is the query and the body, which GitLab does not tell apart. */
  requestProblems(route: string, sent: object): string[] {
    const operation = this.#find(route);
    if (!operation) return ["the description has no such operation"];
    return this.#check("request", route, structuredClone(sent), () => {
      const [content] = Object.values<SchemaObject>(operation.requestBody?.content ?? {});
      const body = this.#inlined(OTHER_BODIES[route] ?? content?.schema ?? {});
      const query = (operation.parameters ?? []).filter((parameter) => parameter.in === "query");
      const inQuery = query.map(({ name, schema }) => [name.replace("[]", ""), this.#inlined(schema)]);
      return {
        properties: { ...Object.fromEntries(inQuery), ...body.properties, ...OTHER_PARAMETERS[route] },
        required: [...(body.required ?? []), ...query.filter((one) => one.required).map(({ name }) => name)],
        additionalProperties: false,
      };
    });
  }

  /** Of a success only: the description gives failures no body, and lists few of them. */
  replyProblems(route: string, { status, body }: Answer): string[] {
    const operation = this.#find(route);
    if (!operation || status >= 300) return [];
    const response = operation.responses[ANSWERED_WITH_201.includes(route) ? 200 : status];
    if (!response) return [`the description has no status ${status}`];
    const schema = response.content?.["application/json"]?.schema;
    if (!schema || !body) return [];
    const entity = OTHER_REPLIES[route] ?? schema.items ?? schema;
    // It often gives a list as one of its items, and never says that a field can be null.
    return [JSON.parse(String(body), withoutNulls)]
      .flat()
      .flatMap((item) => this.#check("reply", `${route} ${status}`, item, () => this.#inlined(entity)));
  }

  #find(route: string): SchemaObject | undefined {
    return this.#operations.get(shapeOf(OTHER_PATHS[route] ?? route));
  }

  #check(kind: "request" | "reply", key: string, value: unknown, schemaOf: () => SchemaObject): string[] {
    if (!this.#validators.has(key)) this.#validators.set(key, this.#ajv[kind].compile(schemaOf()));
    const validate = this.#validators.get(key);
    if (validate(value)) return [];
    return validate.errors.map(
      ({ instancePath, message, params }) =>
        `${kind}${instancePath} ${params.additionalProperty ? `has the unknown field ${params.additionalProperty}` : message}`,
    );
  }

  #inlined({ $ref, nullable, properties, items, oneOf, ...rest }: SchemaObject): SchemaObject {
    if ($ref) {
      const name = $ref.split("/").at(-1);
      const entity = this.#schemas[name];
      const fields = { ...entity.properties, ...OTHER_FIELDS[name] };
      const one = this.#inlined({ ...entity, ...(entity.properties && { properties: fields }) });
      return entity.properties ? { ...one, type: ["object", "array"], items: one } : one;
    }
    const inner = Object.entries<SchemaObject>(properties ?? {}).map(([key, one]) => [
      key,
      this.#inlined(one),
    ]);
    return {
      ...rest,
      ...(properties && { properties: Object.fromEntries(inner), additionalProperties: false }),
      ...(items && { items: this.#inlined(items) }),
      ...(oneOf && { anyOf: oneOf.map((one) => this.#inlined(one)) }),
    };
  }

  #newAjv(coerceTypes: "array" | false) {
    return addFormats(
      new Ajv({ strict: false, logger: false, validateSchema: false, allErrors: true, coerceTypes }),
    );
  }
}
