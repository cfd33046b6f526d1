import { isCiphertext } from "./ciphertext.ts";
import { isPlaceholder } from "./secret-formats.ts";

const HARMLESS_VALUES = [
  /^[\^~v]?\d+\.\d+\.\d/,
  /^\d{4}-\d\d-\d\dT\d\d:/,
  // Java's names for algorithms.
  /^\w{3,12}with(?:hmac|sha|aes|rsa|md5|ecdsa)/i,
  /p[a@4][s$5]{2}w[o0]rd/i,
  // The subject of the sample JSON Web Token that every tutorial copies.
  /\.eyJzdWIiOiIxMjM0NTY3ODkw/,
  /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i,
  /^(?:(?:scram-)?sha-?\d+|md5|pbkdf2\w*|scrypt)[-:$]/i,
  // The password hashes of PostgreSQL and MySQL.
  /^(?:md5[0-9a-f]{32}|\*[0-9A-F]{40})$/,
  /^(?:pk_|phc_|pk\.|[sr]k_test_|ssh-|0x[0-9a-f]{40}$)/i,
  /^(?:[$%<{[@#]|\.{0,2}\/\w+\/|~\/|arn:)/,
  /:\/\/|\$[{(]|\{\{|[^ -~]/,
];

/** Names and phrases are made of long runs of one kind of character; generated values are not. */
export function looksRandom(value: string): boolean {
  // It takes more characters of one case than of both to tell chance from choice.
  const shortest = /[a-z][A-Z]/.test(value) ? 12 : 20;
  if (value.length < shortest || isPlaceholder(value) || predictableShare(value) > 0.4) return false;
  if (isCiphertext(value) || HARMLESS_VALUES.some((pattern) => pattern.test(value))) return false;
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
