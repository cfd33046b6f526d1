import { isPlaceholder, type SecretSpan } from "./secret-formats.ts";

const SECRET_WORD =
  "(?:api|access|secret|private|auth|signing|encryption|master|account|app|client)[_.-]?key(?:_base)?|" +
  "secret|token|passw(?:or)?d|passphrase|pwd|[_.-]pass|credentials?";
const TYPE_ANNOTATION = "(?:: ?&?[a-z]{3,6}| string)?";
const ASSIGNMENT = new RegExp(
  String.raw`(?:${SECRET_WORD})(?:[_-]?(?:value|prod|production|live|\d))?\\?["'\]]{0,2}${TYPE_ANNOTATION}[ \t]{0,40}` +
    String.raw`(?::=|=>|[:=]|\|\||\?\?|(?<=\(["']\w{1,60}["']),)[ \t]{0,40}(?:b?\\?(["'\x60]))?([^\s"'\x60\\]{12,512})`,
  "dgi",
);
const AUTHORIZATION = /authorization["'\]]{0,2} ?[:=,] ?["'`]?(?:bearer|token) ([\w.~+/=-]{20,2000})/dgi;
const URL_PASSWORD = /:\/\/([^\s:/@"'`]{0,100}):([^\s/@"'`]{4,200})@([\w.-]{1,250})/dg;

/** Paths, and names for values that are public or that only mark a place in a list. */
const HARMLESS_NAME =
  /\/[\w.-]*["']|public|publishable|example|sample|dummy|fake|mock|(?:page|next|continuation|cursor|sync|csrf|xsrf|idempotency|cancel|hashed)[_-]?(?:token|password)/i;
const HARMLESS_VALUES = [
  /^[\^~v]?\d+\.\d+\.\d/,
  /p[a@4][s$5]{2}w[o0]rd/i,
  // The subject of the sample JSON Web Token that every tutorial copies.
  /\.eyJzdWIiOiIxMjM0NTY3ODkw/,
  /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i,
  /^(?:sha\d+|md5|pbkdf2\w*|scrypt)[-:$]/i,
  /^(?:pk_|phc_|pk\.|[sr]k_test_|ssh-|0x[0-9a-f]{40}$)/i,
  /^(?:[$%<{[@#]|\.{0,2}\/\w+\/|~\/|ENC[[(]|arn:)/,
  /:\/\/|\$[{(]|\{\{|[^ -~]/,
];
const REFERENCE = /^[$%<{[(:]|[{}<>]|%[sdv]$|^[A-Z_]+$/;
const STOCK_PASSWORD =
  /^(?:my|the|your|some|db|test|super|top|new|wrong)?[_-]?(?:p(?:a|4|%40)[s5$]{2}(?:w[o0]?r?d)?|pwd|s[e3]cr[e3]t|token|test|admin|root|guest|user|postgres|mysql|hunter|foo|bar|abc|qwerty|anon\w*|x-oauth-basic)?[_-]?(?:password|pass)?\d{0,8}!?$/i;
const UNREACHABLE_HOST =
  /^[^.]*$|^(?:127\.|0\.0\.0\.0|host\.(?:docker\.internal|com)$)|(?:^|\.)(?:example(?:\.\w+)?|(?:my|your)?(?:company|domain|server)\.com|test|invalid|localhost)$/i;

/** Secrets with no format of their own, known by where they stand. */
export function assignedSecrets(text: string): SecretSpan[] {
  return [...literals(text), ...bearerTokens(text), ...urlPasswords(text)];
}

function literals(text: string): SecretSpan[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap((match) => {
    const [whole, quote, written = ""] = match;
    const start = match.index + whole.length - written.length;
    const value = quote ? written : written.replace(/[&;,].*/, "");
    const isLiteral = quote ? text[start + value.length] !== " " : isBareLiteral(value);
    const name = /[\w./-]*$/.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? "";
    if (!isLiteral || HARMLESS_NAME.test(name + whole.slice(0, -written.length)) || !looksRandom(value))
      return [];
    return [{ start, end: start + value.length, kind: "a hard-coded credential" }];
  });
}

/** Without quotes it may be a value in YAML or an env file, or else an expression in code. */
function isBareLiteral(value: string): boolean {
  return !/[()[\]{}<>]|^[\w$]+(?:[?!]?\.[A-Za-z_$#][\w$]{0,24})+$/.test(value);
}

function bearerTokens(text: string): SecretSpan[] {
  return [...text.matchAll(AUTHORIZATION)]
    .filter(([, token = ""]) => looksRandom(token))
    .map((match) => spanOfGroup(match, 1, "a bearer token"));
}

function urlPasswords(text: string): SecretSpan[] {
  return [...text.matchAll(URL_PASSWORD)]
    .filter(([, user, password = "", host = ""]) => {
      if (password === user || REFERENCE.test(password) || STOCK_PASSWORD.test(password)) return false;
      if (UNREACHABLE_HOST.test(host)) return password.length >= 16 && looksRandom(password);
      return password.length >= 8 && !isPlaceholder(password) && !/^[a-z_-]*pass[a-z_-]*$/i.test(password);
    })
    .map((match) => spanOfGroup(match, 2, "a password in a URL"));
}

function spanOfGroup(match: RegExpExecArray, group: number, kind: string): SecretSpan {
  const [start, end] = match.indices?.[group] ?? [match.index, match.index + match[0].length];
  return { start, end, kind };
}

/** Names and phrases are made of long runs of one kind of character; generated values are not. */
function looksRandom(value: string): boolean {
  // It takes more characters of one case than of both to tell chance from choice.
  const shortest = /[a-z][A-Z]/.test(value) ? 12 : 20;
  if (value.length < shortest || isPlaceholder(value) || predictableShare(value) > 0.4) return false;
  if (HARMLESS_VALUES.some((pattern) => pattern.test(value))) return false;
  if (/^(?:[a-z]{1,8}[_-]){0,2}(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{20,}$/i.test(value)) return true;
  if (!/[A-Za-z]/.test(value) || new Set(value).size < 10) return false;
  const words = value.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g) ?? [];
  const spoken = words.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word)).join("");
  const letters = value.replace(/[^A-Za-z]/g, "");
  const mixed = /\d.*[A-Za-z]/.test(value) || value.length >= 24;
  return mixed && spoken.length / letters.length < 0.7;
}

/** The share of characters that repeat the one before, or count on from it, as in `0000` or `abcd`. */
function predictableShare(value: string): number {
  let predictable = 0;
  for (let index = 1; index < value.length; index++) {
    const step = value.charCodeAt(index) - value.charCodeAt(index - 1);
    if (step === 0 || step === 1) predictable++;
  }
  return predictable / value.length;
}
