import { assignedSecrets } from "./assigned-secrets.ts";
import { invisibleRuns } from "./invisible.ts";
import { bareKeyLines, privateKeys } from "./private-keys.ts";
import { formattedSecrets, type SecretSpan } from "./secret-formats.ts";
import { secretlintSecrets } from "./secretlint.ts";

/** Replaces each secret with `[masked]`, and keeps the number of lines. */
export type Mask = (text: string) => Promise<string>;

export const MASKED = "[masked]";
const SHORTEST_KNOWN = 8;

/** `known` holds the operator's own keys and tokens, which are masked whatever they look like. */
export function createMask(known: string[]): Mask {
  const spellings = [...new Set(known.flatMap(spellingsOf))];
  return async (text) => {
    const spans = await seeingThroughInvisible(text, async (visible) => [
      ...(await detect(visible)),
      ...bareKeyLines(visible),
      ...spellings.flatMap((spelling) => occurrences(visible, spelling)),
    ]);
    return masked(text, spans);
  };
}

/** The secrets in a text, in order. Where two overlap, the better known kind is named. */
export function findSecrets(text: string): Promise<SecretSpan[]> {
  return seeingThroughInvisible(text, detect);
}

async function detect(text: string): Promise<SecretSpan[]> {
  const linted = await secretlintSecrets(text);
  return [...formattedSecrets(text), ...privateKeys(text), ...linted, ...assignedSecrets(text)];
}

/** Searches the text without its invisible characters, and gives places in the text as it is. */
async function seeingThroughInvisible(
  text: string,
  search: (visible: string) => Promise<SecretSpan[]>,
): Promise<SecretSpan[]> {
  const runs = invisibleRuns(text);
  const visible = without(
    text,
    runs.map((run) => ({ start: run.index, end: run.index + run.text.length })),
    () => "",
  );
  let next = 0;
  let skipped = 0;
  const original = (index: number) => {
    for (let run = runs[next]; run && run.index <= index + skipped; run = runs[++next])
      skipped += run.text.length;
    return index + skipped;
  };
  return merged(await search(visible)).map(({ start, end, kind }) => ({
    start: original(start),
    end: original(end - 1) + 1,
    kind,
  }));
}

function merged(spans: SecretSpan[]): SecretSpan[] {
  const result: SecretSpan[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

function masked(text: string, spans: SecretSpan[]): string {
  return without(text, spans, (secret) => secret.replace(/[^\r\n]+/g, MASKED));
}

function without(
  text: string,
  spans: { start: number; end: number }[],
  standIn: (cut: string) => string,
): string {
  let result = "";
  let from = 0;
  for (const { start, end } of spans) {
    result += text.slice(from, start) + standIn(text.slice(start, end));
    from = end;
  }
  return result + text.slice(from);
}

function spellingsOf(written: string): string[] {
  const value = written.trim();
  if (value.length < SHORTEST_KNOWN) return [];
  const bytes = Buffer.from(value);
  const base64 = [bytes.toString("base64"), ...[0, 1, 2].map((offset) => base64Within(bytes, offset))];
  // A key of many lines may be quoted in part. Its armour is the same in every key, and no secret.
  const lines = value.split(/\r?\n|\\n/).filter((line) => !line.startsWith("-----"));
  return [
    value,
    ...lines.map((line) => line.trim()),
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ "": value }).toString().slice(1),
    ...base64.flatMap((form) => [
      form,
      encodeURIComponent(form),
      form.replaceAll("+", "-").replaceAll("/", "_"),
    ]),
    bytes.toString("base64url"),
  ].filter((spelling) => spelling.length >= SHORTEST_KNOWN);
}

/** The letters that the value alone decides when it is encoded after `offset` other bytes, as in Basic auth. */
function base64Within(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}

function occurrences(text: string, value: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    spans.push({ start, end: start + value.length, kind: "one of Reeve's own credentials" });
  }
  return spans;
}
