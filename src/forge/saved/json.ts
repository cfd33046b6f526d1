import { stripVTControlCharacters } from "node:util";
import type { z } from "zod";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { decodeText } from "../../text/decode.ts";

export const MAX_SAVED_BYTES = 64 * 2 ** 20;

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
  const fault = (problem: string, where = place) => new UsageError({ place: where, problem, cure });
  if (bytes.length > MAX_SAVED_BYTES) throw fault(`it is larger than ${MAX_SAVED_BYTES / 2 ** 20} MiB`);

  const text = withoutColour(decodeText(bytes));
  if (text.trim() === "") throw fault("it is empty");
  if (/^\s*title:\s/.test(text)) throw fault("this is gh's plain text, not its JSON", `${place}:1`);
  try {
    return JSON.parse(text);
  } catch {
    if (/^\s*[{[]/.test(text) && couldGoOn(text.trimEnd())) {
      throw fault("the JSON breaks off before its end", `${place}:${text.trimEnd().split("\n").length}`);
    }
    throw fault("this is not valid JSON", `${place}:${firstBadLine(text)}`);
  }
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
  const parsed = kind.schema.safeParse(item);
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

/** `JSON.parse` gives no position for many faults, so the line is found by halving. */
function firstBadLine(text: string): number {
  const lines = text.split("\n");
  let [good, bad] = [0, lines.length];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (couldGoOn(`${lines.slice(0, middle).join("\n")}\n`)) good = middle;
    else bad = middle;
  }
  return bad;
}

/** Whether some JSON text starts like this. */
function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const message = messageOf(error);
    const position = Number(/ JSON at position (\d+)/.exec(message)?.[1]);
    return message.startsWith("Unexpected end") || position >= start.length;
  }
}
