import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import { lineAt, type RefuseText, refuseZeroBytes } from "./decode.ts";
import { clip, count } from "./words.ts";

export const MAX_JSON_BYTES = 32 * 2 ** 20;
/** Memory goes by these more than by size: `{},` is three bytes. */
const MOST = { levels: 64, objects: 100_000, values: 500_000 };

export function checkJsonSize({ length }: Uint8Array, refuse: RefuseText): void {
  if (length > MAX_JSON_BYTES) refuse(`it is larger than ${MAX_JSON_BYTES / 2 ** 20} MiB`);
}

/** Reads the JSON in a user's file, within limits, and names the line of a fault. */
export function parseJson(text: string, refuse: RefuseText): unknown {
  if (!/\S/.test(text)) refuse("it is empty");
  refuseZeroBytes(text, refuse);
  const repeated = scan(text, refuse);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return refuseSyntax(text, refuse);
  }
  // `JSON.parse` keeps the last, which may be the empty list after the failed checks.
  if (repeated) refuse(`the key ${clip(repeated.key, 60)} is set twice`, lineAt(text, repeated.offset));
  return value;
}

/** Enforces the limits before anything is built, and finds the first key that an object repeats. */
function scan(text: string, refuse: RefuseText): { key: string; offset: number } | undefined {
  const open: Set<string>[] = [];
  const marks = /["[\]{},:]/g;
  let [objects, values, start, end] = [0, 1, 0, 0];
  let repeated: ReturnType<typeof scan>;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const [sign] = mark;
    if (sign === '"') {
      [start, end] = [mark.index, endOfString(text, mark.index)];
      marks.lastIndex = end;
    } else if (sign === ":") {
      const key = text.slice(start, end);
      if (open.at(-1)?.has(key)) repeated ??= { key, offset: start };
      open.at(-1)?.add(key);
      // A colon that follows no comma is a fault of syntax, and there may be millions.
      if ((open.at(-1)?.size ?? 0) > values) return repeated;
    } else if (sign === "]" || sign === "}") {
      open.pop();
    } else {
      if (++values > MOST.values) refuse(`it holds more than ${count(MOST.values, "value")}`);
      if (sign === "{" && ++objects > MOST.objects)
        refuse(`it holds more than ${count(MOST.objects, "object")}`);
      if (sign !== "," && open.push(new Set()) > MOST.levels) {
        refuse(`it is nested more than ${MOST.levels} levels deep`, lineAt(text, mark.index));
      }
    }
  }
  return repeated;
}

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** `JSON.parse` gives no position for many faults, so a parser that does reads the text again. */
function refuseSyntax(written: string, refuse: RefuseText): never {
  // That parser spends some 30 bytes on each blank of a run.
  const text = written.trimEnd().replace(/[ \t]{2,}/g, " ");
  let depth = 0;
  const onError = (_code: unknown, offset: number, length: number) => {
    const [line, rest] = [lineAt(text, offset), text.slice(offset, offset + 40)];
    const [constant] = /^-?(NaN|Infinity)\b/.exec(rest) ?? [];
    if (constant) refuse(`it holds ${constant}, which is no finite number`, line);
    const isCloser = /^[\]}]/.test(rest);
    const isInLastValue = depth > 0 && offset + length >= text.length && !isCloser;
    if (rest === "" || isInLastValue) refuse("the JSON breaks off before its end", line);
    const isAfterComma = isCloser && text.slice(0, offset).trimEnd().endsWith(",");
    const cause = isAfterComma ? `a comma before ${rest[0]}` : `unexpected ${JSON.stringify(clip(rest, 20))}`;
    refuse(`this is not valid JSON (${cause})`, line);
  };
  const [open, close] = [() => void depth++, () => void depth--];
  const visitor = { onError, onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close };
  const { visit }: typeof Jsonc = createRequire(import.meta.url)("jsonc-parser");
  visit(text, visitor, { disallowComments: true });
  return refuse("this is not valid JSON");
}
