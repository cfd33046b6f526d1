import { z } from "zod";
import { parseJson } from "../network/json.ts";

export function jsonSchemaOf(shape: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, {
    // Zod bounds every integer, and not every provider's strict mode takes bounds. Parsing checks them.
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
      // llama.cpp rejects a pattern that is not anchored.
      delete jsonSchema.pattern;
    },
  });
  return schema;
}

const Arguments = z.record(z.string(), z.unknown());

/** A tool call's arguments, or undefined if they are no JSON object. Some servers send "" for none. */
export function argumentsOf(input: string): Record<string, unknown> | undefined {
  return Arguments.safeParse(parseJson(input.trim() || "{}")).data;
}
