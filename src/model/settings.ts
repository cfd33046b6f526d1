import { UsageError } from "../domain/errors.ts";
import type { Price } from "./port.ts";

export type Env = Record<string, string | undefined>;

const TIMEOUT = "REEVE_MODEL_TIMEOUT";
const MAX_TIMEOUT_SECONDS = 86_400;
const DECIMAL = /^\d+(\.\d+)?$/;

/** No error about a setting repeats its value: a key may have been pasted into the wrong variable. */
export const wrong = (place: string, problem: string, cure: string) =>
  new UsageError({ place, problem, cure });

export const setting = (env: Env, variable: string) => env[variable]?.trim() || undefined;

export const BASE_URL_CURE = "Set it to the API's address, as in http://localhost:11434/v1 for Ollama.";

/** `owner` is the variable that names the model, such as `REEVE_MODEL`. */
export function baseUrlOf(env: Env, owner: string): string | undefined {
  const variable = `${owner}_BASE_URL`;
  const value = setting(env, variable);
  if (!value) return undefined;
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw wrong(variable, "is not an http or https URL", BASE_URL_CURE);
  }
  if (url.username || url.password || url.search) {
    throw wrong(variable, "holds a login or a query", `Remove it, and put the key in ${owner}_API_KEY.`);
  }
  return url.origin + url.pathname;
}

export function keyIn(env: Env, variable: string): string | undefined {
  const key = setting(env, variable);
  if (key && /[^!-~]/.test(key)) {
    throw wrong(variable, "holds a space or a character that no key has", "Copy the key again.");
  }
  return key;
}

export function timeoutOf(env: Env): number | undefined {
  const value = setting(env, TIMEOUT);
  if (!value) return undefined;
  const seconds = Number(value);
  if (DECIMAL.test(value) && seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw wrong(TIMEOUT, `is not a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}`, "Try 180.");
}

export function priceOf(env: Env, owner: string): Price | undefined {
  const variable = `${owner}_PRICE`;
  const value = setting(env, variable);
  if (!value) return undefined;
  const amounts = value.split(",").map((amount) => amount.trim());
  if (amounts.length === 2 && amounts.every((amount) => DECIMAL.test(amount))) {
    return { input: Number(amounts[0]), output: Number(amounts[1]) };
  }
  throw wrong(
    variable,
    "is not two amounts",
    "Give the dollars for a million tokens in and out, as in 3,15.",
  );
}
