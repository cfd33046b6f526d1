import type { SchemaObject } from "ajv";
import { once } from "../published.ts";
import { completed, description, problemsWith, resolved } from "./schemas.ts";

/** Failures that any call can meet, and that the description lists for some only. */
const COMMON_FAILURES = [401, 403, 404, 406, 422];
const BASIC_ERROR = { $ref: "#/components/schemas/basic-error" };

const jsonSchemaOf = (part?: SchemaObject) => part && resolved(part).content?.["application/json"]?.schema;

const published = once(() =>
  Object.entries<SchemaObject>(description().paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, spec]) => ({ path, method, spec })),
  ),
);

/** One operation of GitHub's OpenAPI description. */
export class Operation {
  readonly id: string;
  readonly #method: string;
  readonly #spec: SchemaObject;
  readonly #parameters: SchemaObject[];
  readonly #pattern: RegExp;

  constructor(id: string) {
    const found = published().find(({ spec }) => spec.operationId === id);
    if (!found) throw new Error(`GitHub has no operation ${id}`);
    this.id = id;
    this.#method = found.method.toUpperCase();
    this.#spec = found.spec;
    this.#parameters = (found.spec.parameters ?? []).map(resolved);
    const group = (_: string, name: string) =>
      `(?<${name}>${this.#parameter(name)?.["x-multi-segment"] ? ".+" : "[^/]+"})`;
    this.#pattern = new RegExp(`^${found.path.replace(/\{(\w+)\}/g, group)}$`);
  }

  /** The path's parameters, if the request is for this operation. */
  match(method: string, path: string): Record<string, string> | undefined {
    const match = method === this.#method ? this.#pattern.exec(path) : null;
    if (!match) return undefined;
    return Object.fromEntries(
      Object.entries(match.groups ?? {}).map(([name, text]) => [name, decodeURIComponent(text)]),
    );
  }

  requestProblems(parameters: Record<string, string>, body: unknown): string[] {
    const inUrl = Object.entries(parameters).flatMap(([name, text]) => {
      const schema = this.#parameter(name)?.schema;
      if (!schema) return [`unknown parameter ${name}`];
      const value = resolved(schema).type === "integer" ? Number(text) : text;
      return problemsWith(schema, value).map((problem) => `${name}: ${problem}`);
    });
    const schema = jsonSchemaOf(this.#spec.requestBody);
    if (body === undefined) return this.#spec.requestBody?.required ? [...inUrl, "no body"] : inUrl;
    return [...inUrl, ...(schema ? problemsWith(schema, body) : ["takes no body"])];
  }

  reply(status: number, stated: unknown): { body: unknown; problems: string[] } {
    const documented = this.#spec.responses[status];
    if (!documented && !COMMON_FAILURES.includes(status))
      return { body: stated, problems: [`no status ${status}`] };
    const schema = documented ? jsonSchemaOf(documented) : BASIC_ERROR;
    if (!schema) return { body: stated, problems: [] };
    const body = completed(schema, stated);
    return { body, problems: problemsWith(schema, body) };
  }

  #parameter(name: string): SchemaObject | undefined {
    return this.#parameters.find((parameter) => parameter.name === name);
  }
}
