import { z } from "zod";
import { UsageError } from "../../domain/errors.ts";
import { parsePolicy } from "../../policy/parse.ts";
import { DEFAULT_POLICY, type Policy } from "../../policy/schema.ts";

export const Bytes = z.union([z.instanceof(Uint8Array), z.string().transform((text) => Buffer.from(text))], {
  error: "expected text or bytes",
});

/** A caller in plain JavaScript can pass anything. */
export function checked<T>(name: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  throw new UsageError({
    place: [name, ...path].join("."),
    problem: message.replace(/^Invalid input: /, ""),
    cure: "The API is described in docs/agents.md.",
  });
}

export function policyFrom(text: string | undefined): Policy {
  return text === undefined ? DEFAULT_POLICY : parsePolicy(Buffer.from(text), "policy");
}
