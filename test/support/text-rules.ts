import { createHash } from "node:crypto";
import type { Change } from "../../src/domain/change.ts";
import { DEFAULT_POLICY } from "../../src/policy/schema.ts";
import type { Rule } from "../../src/review/rules/rule.ts";
import { NO_GUIDANCE } from "./changes.ts";

export async function hitsOf(rule: Rule, change: Change) {
  return rule({ change, files: change.diff.files, guidance: NO_GUIDANCE, policy: DEFAULT_POLICY });
}

const LETTERS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Random-looking, and the same on every run, so that no secret has to be written down. */
export function noise(length: number, seed = "", alphabet = LETTERS_AND_DIGITS): string {
  const bytes = createHash("shake256", { outputLength: length }).update(`${seed}${length}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export function armoured(label: string, body: string[]): string[] {
  return [`-----BEGIN ${label}-----`, ...body, `-----END ${label}-----`];
}
