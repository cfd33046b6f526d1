import { randomBytes } from "node:crypto";
import { UsageError } from "../../../domain/errors.ts";

const KEY_BYTES = 32;
/** Random bytes have about 30 different values, and practically never fewer than this. */
const FEWEST_DIFFERENT_BYTES = 16;
const MAKE_ONE = "`reeve init` makes one, and so does `openssl rand -base64 32`.";

/** A fresh value for REEVE_STATE_KEY. */
export function newStateKey(): string {
  return randomBytes(KEY_BYTES).toString("base64");
}

/** Takes 32 random bytes in base64 or hex. No passphrase: anyone may download the state and guess at it. */
export function parseStateKey(setting: string | undefined): Buffer {
  const text = setting?.trim();
  if (!text) {
    throw refusal(
      "it is not set, and state on a git ref is encrypted with it",
      `Set it to the key that the repository's workflow uses. If there is none yet, ${MAKE_ONE}`,
    );
  }
  const key = decode(text);
  if (!key) throw refusal(`it is not ${KEY_BYTES} bytes in base64 or hex`, `Copy the whole key. ${MAKE_ONE}`);
  if (new Set(key).size < FEWEST_DIFFERENT_BYTES || key.every(isPrintable)) {
    throw refusal("it is not random, so it could be guessed", MAKE_ONE);
  }
  return key;
}

function decode(text: string): Buffer | undefined {
  if (/^[\da-f]{64}$/i.test(text)) return Buffer.from(text, "hex");
  return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, "base64") : undefined;
}

const isPrintable = (byte: number) => byte >= 0x20 && byte < 0x7f;

const refusal = (problem: string, cure: string) =>
  new UsageError({ place: "REEVE_STATE_KEY", problem, cure });
