import { namedSecrets } from "./named-secrets.ts";
import { looksRandom } from "./random-values.ts";
import { isPlaceholder, type SecretSpan } from "./secret-formats.ts";

const AUTHORIZATION =
  /authorization["'\]]{0,2} ?(?:[:=,]|=>)? ?["'`]?(?:bearer|token|basic) ([\w.~+/=-]{20,2000})/dgi;
const URL_PASSWORD = /:\/\/([^\s:/@"'`]{0,100}):([^\s/@"'`]{4,200})@([\w.-]{1,250})/dg;

/** Commands and files in which the place alone makes a value a password. */
const POSITIONS = [
  /\b(?:(?:mysql|mariadb|mongo)\w{0,7}|sshpass|login)\b[^\n|;]{0,200}? -p ?["']?([^\s"'`]{12,512})/dg,
  /\bredis-cli\b[^\n|;]{0,200}? -a ["']?([^\s"'`]{12,512})/dg,
  /\bcurl\b[^\n|;]{0,200}? (?:-u ?|--user[ =])["']?[^\s"':]{0,100}:([^\s"'`]{12,512})/dg,
  /\bidentified (?:with \w{1,40} )?by ["']?([^\s"'`;]{12,512})/dgi,
];
/** These start with no fixed text, so they are slow. Each comes after a part of itself that is quick to look for. */
const SLOW_POSITIONS = [
  [/chpasswd/, /[\s"'][\w.-]{1,40}:([^\s"'`]{12,512})["']? ?\| ?(?:sudo )?chpasswd/dg],
  // A line of .pgpass: host, port, database, user and password.
  [
    /:(?:\d{2,5}|\*):/,
    /(?<![^\s+])[\w.*-]{1,100}:(?:\d{2,5}|\*):[\w*-]{1,63}:[\w.@*-]{1,63}:([^\s:"'`]{12,512})$/dgm,
  ],
] as const;

const REFERENCE = /^[$%<{[(:]|[{}<>]|%[sdv]$|^[A-Z_]+$/;
const STOCK_PASSWORD =
  /^(?:my|the|your|some|db|test|super|top|new|wrong)?[_-]?(?:p(?:a|4|%40)[s5$]{2}(?:w[o0]?r?d)?|pwd|s[e3]cr[e3]t|token|test|admin|root|guest|user|postgres|mysql|hunter|foo|bar|abc|qwerty|anon\w*|x-oauth-basic)?[_-]?(?:password|pass)?\d{0,8}!?$/i;
const UNREACHABLE_HOST =
  /^[^.]*$|^(?:127\.|0\.0\.0\.0|host\.(?:docker\.internal|com)$)|(?:^|\.)(?:example(?:\.\w+)?|(?:my|your)?(?:company|domain|server)\.com|test|invalid|localhost)$/i;

/** Secrets with no format of their own, known by where they stand. */
export function assignedSecrets(text: string): SecretSpan[] {
  return [...namedSecrets(text), ...positionalPasswords(text), ...bearerTokens(text), ...urlPasswords(text)];
}

function positionalPasswords(text: string): SecretSpan[] {
  const slow = SLOW_POSITIONS.filter(([part]) => part.test(text)).map(([, position]) => position);
  return [...POSITIONS, ...slow]
    .flatMap((position) => [...text.matchAll(position)])
    .filter(([, password = ""]) => looksRandom(password))
    .map((match) => spanOfGroup(match, 1, "a password"));
}

function bearerTokens(text: string): SecretSpan[] {
  return [...text.matchAll(AUTHORIZATION)]
    .filter(([whole, token = ""]) => looksRandom(/basic \S+$/i.test(whole) ? passwordIn(token) : token))
    .map((match) => spanOfGroup(match, 1, "a bearer token"));
}

/** Basic authentication sends `user:password` in base64, which makes any sample look random. */
function passwordIn(encoded: string): string {
  return Buffer.from(encoded, "base64")
    .toString("latin1")
    .replace(/^[^:]*:?/, "");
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
