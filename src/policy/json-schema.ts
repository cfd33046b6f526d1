import { z } from "zod";
import { Policy } from "./schema.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The policy as it is written, before defaults are filled in. */
export function policyJsonSchema(): JsonSchema {
  return z.toJSONSchema(Policy, { io: "input", target: "draft-7" });
}
