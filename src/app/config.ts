import type { Policy } from "../policy/schema.ts";
import type { Host } from "./host.ts";
import { readInput } from "./input.ts";

export type ConfigOption = { config?: string };

/** The policy that `--config` names, if it was given. */
export async function configuredPolicy(host: Host, { config }: ConfigOption): Promise<Policy | undefined> {
  if (config === undefined) return undefined;
  // Without a policy to read, `status --from` needs neither the YAML library nor the schema.
  const { MAX_POLICY_BYTES, parsePolicy } = await import("../policy/parse.ts");
  const { bytes, place } = await readInput(host, config, MAX_POLICY_BYTES);
  return parsePolicy(bytes, place);
}
