import { createHash } from "node:crypto";

/** SHA-256 of a JSON value, in hex. Key order matters, so build the value in one place. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}
