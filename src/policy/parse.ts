import { refuserFor } from "../domain/errors.ts";
import { decodeStrictly } from "../text/decode.ts";
import { FIRST_FAULT } from "../text/first-fault.ts";
import { readYaml } from "../text/yaml.ts";
import { type JsonSchema, policyJsonSchema } from "./json-schema.ts";
import { type KeyPath, normalize } from "./normalize.ts";
import { Policy } from "./schema.ts";

export const MAX_POLICY_BYTES = 256 * 1024;

const SEE_REFERENCE = "The policy reference, docs/policy.md, lists every key.";

const YAML_CURE = 'Indent with spaces, and put quotes round a value that starts with "*", "!" or "@".';

let schema: JsonSchema | undefined;

export function parsePolicy(bytes: Uint8Array, file: string): Policy {
  const refuse = refuserFor(file, YAML_CURE);
  if (bytes.length > MAX_POLICY_BYTES) refuse("the policy is over 256 KiB", undefined, "Shorten it.");
  const text = decodeStrictly(bytes, refuse).replace(/\r\n?/g, "\n");
  const { value, lineOf } = readYaml(text, refuse);
  const refuseAt = (path: KeyPath, problem: string, cure: string) => refuse(problem, lineOf(path), cure);

  schema ??= policyJsonSchema();
  const parsed = Policy.safeParse(normalize(value ?? {}, schema, refuseAt), FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const { path, message } = issue ?? { path: [], message: "not a policy" };
  const cure: string = (issue?.code === "custom" && issue.params?.cure) || SEE_REFERENCE;
  return refuseAt(path, `${path.join(".").slice(0, 200) || "the policy"}: ${message}`, cure);
}
