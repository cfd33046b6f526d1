import type { Sandbox } from "./port.ts";

/** Undefined when the operator has set none up. */
export function sandboxFromEnv(_env: Record<string, string | undefined>): Sandbox | undefined {
  return undefined;
}
