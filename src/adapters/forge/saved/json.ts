import { stripVTControlCharacters } from "node:util";
import type { z } from "zod";
import { refuserFor, UsageError } from "../../../domain/errors.ts";
import { decodeStrictly } from "../../../text/decode.ts";
import { FIRST_FAULT } from "../../../text/first-fault.ts";
import { checkJsonSize, parseJson } from "../../../text/json.ts";

export { MAX_JSON_BYTES as MAX_SAVED_BYTES } from "../../../text/json.ts";

/** What one gh command writes with `--json`. */
export type SavedKind<T> = {
  /** Such as `pull request`. */
  noun: string;
  /** The command that makes a good file. */
  command: string;
  /** Every field that gh can write, read or not. A file must hold at least one. */
  fields: string[];
  /** Those that a file must hold. */
  required?: string[];
  schema: z.ZodType<T>;
};

/** Reads any JSON as a shell saved it, and names the line of a fault. */
export function parseSavedJson(bytes: Uint8Array, place: string, cure: string): unknown {
  const refuse = refuserFor(place, cure);
  checkJsonSize(bytes, refuse);
  const text = withoutColour(decodeStrictly(bytes, refuse));
  if (/^\s*title:\s/.test(text)) refuse("this is gh's plain text, not its JSON", 1);
  return parseJson(text, refuse);
}

/** Reads one item as gh saved it. `place` names the file in messages. */
export function readSavedJson<T>(bytes: Uint8Array, place: string, kind: SavedKind<T>): T {
  const cure = `Save one ${kind.noun} with \`${kind.command}\`.`;
  const fault = (problem: string, where = place) => new UsageError({ place: where, problem, cure });
  const value = parseSavedJson(bytes, place, cure);
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const [item] = items;
  if (items.length !== 1) throw fault(`it is a list of ${items.length} items, not one ${kind.noun}`);
  if (typeof item !== "object" || item === null || !kind.fields.some((field) => field in item)) {
    throw fault(`it holds no field of ${/^[aeiou]/.test(kind.noun) ? "an" : "a"} ${kind.noun}`);
  }
  const lacking = kind.required?.find((field) => !(field in item));
  if (lacking) throw fault(`it has no "${lacking}" field`);
  const parsed = kind.schema.safeParse(item, FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw fault(
    issue?.message.replace(/^Invalid input: /, "") ?? "",
    `${place}, at ${pathOf(issue?.path ?? [])}`,
  );
}

/** gh colours its JSON even in a pipe when `CLICOLOR_FORCE` is set. */
function withoutColour(text: string): string {
  return text.startsWith("\u001b[") ? stripVTControlCharacters(text) : text;
}

function pathOf(keys: PropertyKey[]): string {
  return keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
}
