import { looksRandom } from "./random-values.ts";
import type { SecretSpan } from "./secret-formats.ts";

export const HARD_CODED = "a hard-coded credential";

const SECRET_WORD =
  "(?:api|access|secret|private|auth|signing|encryption|master|account|app|client|license|shared)[_.-]?key(?:_base)?|" +
  "secret|token|passw(?:or)?d|passphrase|pwd|(?:[_.-]|db|key|store|require|(?<=<))pass|(?:[_.-]|bind|root)pw|" +
  "masterauth|credentials?";
/** How a secret's name ends. */
const NAME_END = String.raw`(?:${SECRET_WORD})(?:[_-]?(?:value|prod|production|live|\d))?(?![a-z\d])`;
const NAMES = new RegExp(NAME_END, "gi");
const ANY_SECRET_WORD = new RegExp(SECRET_WORD, "i");
const IS_NAME = new RegExp(`${NAME_END}$`, "i");

/** Names for values that are public, encrypted, or only mark a place in a list. */
const HARMLESS_NAME =
  /public|publishable|example|sample|dummy|fake|mock|(?:page|next|continuation|cursor|sync|csrf|xsrf|idempotency|cancel|hashed)[_-]?(?:token|password)|(?<!un)(?:encrypted|sealed)/i;
const CHECKSUM_WORD = /checksum|digest|hash|integrity|fingerprint|etag|sha-?\d|md5|crc/i;
const HEX_DIGEST = /^(?:[0-9a-f]{8}){4,16}$/i;

const JUDGED = 512;
const GAP = String.raw`[ \t]{0,40}`;
/** What is masked may be a diff, or a view with line numbers. */
const MARGIN = String.raw`(?: {0,8}\d{1,7}:?[ \t])?[+-]?[ \t]{0,80}`;
const INDENT = new RegExp(`^${MARGIN}`);
const BREAK = String.raw`\r?\n${MARGIN}`;
const GAP_OR_BREAK = `${GAP}(?:${BREAK})?`;
const CLOSED = String.raw`\\?["'\x60\]]{0,2}`;
const TYPE = String.raw`(?:\??: ?&?(?:'static )?[\w.[\]<>?|]{3,24}| (?:as )?(?:string|text|n?varchar\d?\(\d{1,4}\))|\[\d{0,4}\])?`;
const OPERATOR = String.raw`(?::=|=>|[?!]?={1,3}|:-?|\|\|=?|\?\?=?|<-)`;
/** Constructors and conversions around a literal, as in `new String(` or `[]byte(`. */
const WRAPPERS = String.raw`(?:(?:new )?(?:\[\])?[\w.:]{1,40}\((?:default ?= ?)?){0,2}`;
const QUOTE = String.raw`(?:[bruNL@]{1,2})?\\?(?<quote>["'\x60])(?:\k<quote>{2})?`;
const QUOTED = String.raw`${QUOTE}(?<value>[^\s"'\x60\\]{12,${JUDGED}})`;
const BARE = String.raw`(?<value>[^\s"'\x60\\]{12,${JUDGED}})`;
const ELEMENT_TEXT = String.raw`>${GAP_OR_BREAK}(?:<!\[CDATA\[)?(?<value>[^\s<>"']{12,${JUDGED}}?(?=(?:\]\]>)?${GAP_OR_BREAK}</)|[^\s<>"']{${JUDGED}})`;

type Syntax = { after: RegExp; before: RegExp | undefined; isBare: boolean };

function syntax(after: string, before?: RegExp): Syntax {
  return { after: new RegExp(after, "diy"), before, isBare: after.endsWith(BARE) };
}

/** What may stand between a name and its value, and where it matters, what must stand before the name. */
const SYNTAXES = [
  // name = "value", in any language
  syntax(`${CLOSED}\\)?${TYPE}${GAP}${OPERATOR}${GAP_OR_BREAK}${WRAPPERS}${QUOTED}`),
  syntax(`${CLOSED}${GAP}${OPERATOR}${GAP}(?:!!?\\w{1,12} |&\\w{1,40} )?${BARE}`),
  // A YAML value on a line of its own
  syntax(`${CLOSED}:${GAP}(?:[|>][+-]?)?${BREAK}${BARE}`),
  // setName("value"), name.equals("value")
  syntax(String.raw`(?:\.(?:equals|set))?\(${GAP_OR_BREAK}${WRAPPERS}${QUOTED}`),
  // put("name", "value"), ["--name", "value"]
  syntax(
    String.raw`["'],${GAP_OR_BREAK}(?:\w{1,12} ?[=:] ?)?${WRAPPERS}${QUOTED}`,
    /(?:\(\s*(?:[\w.]+, )?[@L]?["']|["']--?|(?:args|env)\w* ["'])$/i,
  ),
  // #define NAME "value", PASSWORD 'value', "name" to "value"
  syntax(String.raw`["']?[ \t]{1,40}(?:(?:to|is|or|--body) )?${QUOTED}`),
  // ENV NAME value, --name value, and the lines of netrc and properties files
  syntax(String.raw`[ \t]{1,40}${BARE}`),
  // <name>value</name>, <entry key="name">value</entry>
  syntax(String.raw`["']?(?: [\w:-]{1,40}="[^"<>\n]{0,100}"){0,4}${ELEMENT_TEXT}`, /<[^</>][^<>]*$|<$/),
];

/** Where the name is itself a value, the secret stands beside it under one of these. */
const VALUE_KEYS = /(?<![a-z])(?:(?:parameter|default)_?)?(?:value|default|string)(?![a-z])/gi;
const VALUE_SYNTAXES = [
  syntax(`${CLOSED}${GAP}[:=]${GAP_OR_BREAK}${QUOTED}`),
  syntax(`${CLOSED}${GAP}[:=]${GAP}${BARE}`),
  syntax(`:${GAP}[|>][+-]?${BREAK}${BARE}`),
  syntax(` ${QUOTED}`, /--$/),
  syntax(` ${BARE}`, /--$/),
  syntax(ELEMENT_TEXT, /<$/),
];
const LABELS =
  /(?<![a-z])(?:(?:parameter_?)?(?:name|key)|variable)\\?["']?(?:[ \t]{0,40}[:=>][ \t]{0,40}| )\\?["']?([\w./:-]{1,100})/gi;
/** A name and its value stand in one object, element or list item. A name may have an element to itself. */
const NEXT_ITEM = String.raw`\n${MARGIN}(?:- (?![ \t])|\r?\n)`;
const UP_TO_OWN_ENTRY = new RegExp(
  String.raw`^[\s\S]*(?:[{}]|/>|</(?!\w*(?:name|key)>)\w+>|${NEXT_ITEM})`,
  "i",
);
const END_OF_ENTRY = new RegExp(`[{}>]|${NEXT_ITEM}`);
/** How far from a value its name is looked for. */
const NEAR = 300;

type Found = { start: number; value: string };

/** Random values that are given to a name such as `password` or `apiKey`, in whatever syntax. */
export function namedSecrets(text: string): SecretSpan[] {
  if (!ANY_SECRET_WORD.test(text)) return [];
  const spans: SecretSpan[] = [];
  const rest = /[^\s"'`\\<]*/y;
  for (const { start, value } of [...afterNames(text), ...besideNames(text)].sort(
    (one, other) => one.start - other.start,
  )) {
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    // A long value is judged by its start, and masked whole.
    rest.lastIndex = start + value.length;
    const more = value.length === JUDGED ? (rest.exec(text)?.[0].length ?? 0) : 0;
    spans.push({ start, end: start + value.length + more, kind: HARD_CODED });
  }
  return spans;
}

function* afterNames(text: string): Generator<Found> {
  for (const match of text.matchAll(NAMES)) {
    const end = match.index + match[0].length;
    const { name, before } = wordEndingAt(text, end);
    const found = valueAfter(text, end, before, SYNTAXES);
    // A quoted path is a file's name, with its hash beside it.
    if (!found || (name.includes("/") && /["']/.test(text.charAt(end)))) continue;
    const isAfterSpace = /^[ \t]+$/.test(text.slice(end, found.start));
    if (isSecret(text, name, found) && !(isAfterSpace && isProseOrCode(text, name, found))) yield found;
  }
}

/** A space alone also joins the words of a sentence, and a type to its variable. */
function isProseOrCode(text: string, name: string, { start, value }: Found): boolean {
  const isCommit = /^[A-Z]?[a-z]+$/.test(name) && !/pass|pw|auth/i.test(name) && HEX_DIGEST.test(value);
  const next = text.slice(start + value.length, start + value.length + 2);
  return (
    isCommit || (/^[A-Z]\w*[a-z]$/.test(name) && /^[A-Za-z_]\w*$/.test(value) && /^ ?[=;,:({)]/.test(next))
  );
}

/** Kubernetes' `name` and `value`, `<add key="" value=""/>`, a plist, a Terraform variable's default. */
function* besideNames(text: string): Generator<Found> {
  for (const match of text.matchAll(VALUE_KEYS)) {
    const lead = text.slice(Math.max(0, match.index - 2), match.index);
    const found = valueAfter(text, match.index + match[0].length, lead, VALUE_SYNTAXES);
    const name = found && nameBeside(text, match.index, found.start + found.value.length);
    if (found && name && IS_NAME.test(name) && isSecret(text, name, found)) yield found;
  }
}

function nameBeside(text: string, from: number, to: number): string | undefined {
  const before = text.slice(Math.max(0, from - NEAR), from);
  const passed = UP_TO_OWN_ENTRY.exec(before)?.[0] ?? "";
  const [after = ""] = text.slice(to, to + NEAR).split(END_OF_ENTRY, 1);
  const label = [...before.slice(passed.length).matchAll(LABELS)].at(-1) ?? [...after.matchAll(LABELS)][0];
  if (label) return label[1];
  // With no label, it is the value of the block that it stands in.
  return passed.endsWith("{") ? /([\w.-]+)["']?[\s:=]*\{$/.exec(passed)?.[1] : parentKey(text, from);
}

/** The key of the nearest line above that is indented less. */
function parentKey(text: string, at: number): string | undefined {
  const lines = text.slice(Math.max(0, at - 4 * NEAR), at).split("\n");
  const indentOf = (line: string) => INDENT.exec(line)?.[0].length ?? 0;
  const own = indentOf(lines.pop() ?? "");
  const parent = lines.findLast((line) => line.length > indentOf(line) && indentOf(line) < own);
  return parent && /^["']?([\w .-]{1,100})["']? ?[:=] ?[{[]?\s*$/.exec(parent.slice(indentOf(parent)))?.[1];
}

function wordEndingAt(text: string, end: number): { name: string; before: string } {
  let start = end;
  while (start > Math.max(0, end - 100) && /[\w./-]/.test(text.charAt(start - 1))) start--;
  // A flag's dashes tell of the syntax, and are no part of the name.
  while (text[start] === "-") start++;
  return { name: text.slice(start, end), before: text.slice(Math.max(0, start - 100), start) };
}

function valueAfter(text: string, at: number, lead: string, syntaxes: Syntax[]): Found | undefined {
  // Deep inside one long word, each name would judge the rest of that word again.
  if (at > NEAR && !/[\s"'`&;,<(]/.test(text.slice(at - NEAR, at))) return undefined;
  for (const { after, before, isBare } of syntaxes) {
    after.lastIndex = at;
    const match = after.exec(text);
    const [start, end] = match?.indices?.groups?.value ?? [];
    if (start === undefined || end === undefined || before?.test(lead) === false) continue;
    const written = text.slice(start, end);
    // A quoted value with a space in it is a phrase.
    const value = isBare
      ? bareLiteral(written, text, at, end)
      : text[end] === " " && match?.groups?.quote
        ? ""
        : written;
    if (looksRandom(value)) return { start, value };
  }
  return undefined;
}

/** Without quotes it may be a value in YAML or an env file, or else an expression in code. Empty for the latter. */
function bareLiteral(written: string, text: string, nameEnd: number, end: number): string {
  const isVariable = /[A-Z]{2}=$/.test(text.slice(Math.max(0, nameEnd - 2), nameEnd + 1));
  const isWholeLine =
    /^[\r\n]?$/.test(text.charAt(end)) && !/[&;,]\w+=|[;,)]$|^[\w.]+[([].*[)\]]/.test(written);
  const value = isVariable && isWholeLine ? written : written.replace(/(?:[&;,]|<\/).*|[)}\]]+$/, "");
  const isExpression = /^[\w$]+(?:[?!]?\.[A-Za-z_$#][\w$]{0,24})+$|:$/.test(value);
  return isExpression || (!(isVariable && isWholeLine) && /[()[\]{}<>]/.test(value)) ? "" : value;
}

function isSecret(text: string, name: string, { start, value }: Found): boolean {
  if (HARMLESS_NAME.test(name)) return false;
  const parent = parentKey(text, start) ?? "";
  if (/^encrypted_?data$/i.test(parent) && /^[A-Za-z0-9+/]{64,}={0,2}$/.test(value)) return false;
  // A `hashSecret` is a secret, and a `checksumToken` is not.
  const isNamedChecksum = /token$/i.test(name) && CHECKSUM_WORD.test(name);
  const isListedChecksum = /(?:checksums?|digests|hashes|sums)$/i.test(parent);
  return !((isNamedChecksum || isListedChecksum) && isDigest(value));
}

export function isDigest(value: string): boolean {
  return (
    HEX_DIGEST.test(value) || /^(?:[A-Za-z0-9+/]{27}=|[A-Za-z0-9+/]{43}=|[A-Za-z0-9+/]{86}==)$/.test(value)
  );
}
