import { badSetting, DECIMAL, type Env, firstSet, setting } from "../../domain/env.ts";
import { EFFORTS, type Effort } from "./effort.ts";
import type { Price } from "./port.ts";

export const BASE_URL_CURE = "Set it to the API's address, as in http://localhost:11434/v1 for Ollama.";

/** `owner` is the variable that names the model, such as `REEVE_MODEL`. */
export const baseUrlOf = (env: Env, owner: string) => urlIn(env, `${owner}_BASE_URL`, owner);

export function urlIn(env: Env, variable: string, owner = "REEVE_MODEL"): string | undefined {
  const value = setting(env, variable);
  if (!value) return undefined;
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw badSetting(variable, "is not an http or https URL", BASE_URL_CURE);
  }
  if (url.username || url.password || url.search) {
    throw badSetting(variable, "holds a login or a query", `Remove it, and put the key in ${owner}_API_KEY.`);
  }
  return url.origin + url.pathname;
}

export function keyIn(env: Env, variable: string): string | undefined {
  const key = setting(env, variable);
  if (key && /[^!-~]/.test(key)) {
    throw badSetting(variable, "holds a space or a character that no key has", "Copy the key again.");
  }
  return key;
}

/** A model with no effort of its own has that of `REEVE_MODEL`. */
export function effortOf(env: Env, owner: string): Effort | undefined {
  const variable = firstSet(env, [`${owner}_EFFORT`, "REEVE_MODEL_EFFORT"]);
  if (!variable) return undefined;
  const effort = EFFORTS.find((known) => known === setting(env, variable)?.toLowerCase());
  if (effort) return effort;
  throw badSetting(variable, "is no level of effort", `Use one of: ${EFFORTS.join(", ")}.`);
}

export function priceOf(env: Env, owner: string): Price | undefined {
  const variable = `${owner}_PRICE`;
  const value = setting(env, variable);
  if (!value) return undefined;
  const price = parsePrice(value);
  if (price) return price;
  throw badSetting(
    variable,
    "is not two amounts",
    "Give the dollars for a million tokens in and out, as in 3,15.",
  );
}

export const PRICES = "REEVE_MODEL_PRICES";

/** By name, for the models that a policy names: they have no variable of their own. */
export function pricesByName(env: Env): Map<string, Price> {
  const entries = setting(env, PRICES)?.split(/\s+/) ?? [];
  return new Map(
    entries.map((entry) => {
      const at = entry.lastIndexOf("=");
      const price = at > 0 && parsePrice(entry.slice(at + 1));
      if (price) return [entry.slice(0, at), price];
      const cure = "Put a space between entries, each as in openai-compatible/qwen3=0,0.";
      throw badSetting(PRICES, "has an entry that is not a name and two amounts", cure);
    }),
  );
}

function parsePrice(value: string): Price | undefined {
  const amounts = value.split(",").map((amount) => amount.trim());
  if (amounts.length !== 2 || !amounts.every((amount) => DECIMAL.test(amount))) return undefined;
  return { input: Number(amounts[0]), output: Number(amounts[1]) };
}
