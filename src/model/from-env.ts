import { UsageError } from "../domain/errors.ts";
import type { Model, Price } from "./port.ts";
import { listPrice } from "./prices.ts";
import { PROVIDERS, type Provider } from "./providers.ts";
import { sdkModel } from "./sdk-model.ts";

type Setting = (variable: string) => string | undefined;

const MODEL = "REEVE_MODEL";
const BASE_URL = "REEVE_MODEL_BASE_URL";
const API_KEY = "REEVE_MODEL_API_KEY";
const TIMEOUT = "REEVE_MODEL_TIMEOUT";
const DEFAULT_TIMEOUT_SECONDS = 180;
const MAX_TIMEOUT_SECONDS = 86_400;
const DECIMAL = /^\d+(\.\d+)?$/;

// No error here repeats a value: a key may have been pasted into the wrong variable.
const wrong = (place: string, problem: string, cure: string) => new UsageError({ place, problem, cure });

/** Undefined when no model is set up. A `variable` that is unset falls back to `REEVE_MODEL`. */
export function modelFromEnv(env: Record<string, string | undefined>, variable = MODEL): Model | undefined {
  const setting: Setting = (name) => env[name]?.trim() || undefined;
  const modelVariable = setting(variable) ? variable : MODEL;
  const named = setting(modelVariable);
  const choice = named ? parseChoice(named, modelVariable) : choiceByKey(setting);
  if (!choice) return undefined;

  const { provider, model } = choice;
  return sdkModel({
    provider,
    model,
    modelVariable,
    baseUrl: baseUrlOf(provider, setting),
    ...keyOf(provider, setting),
    timeoutSeconds: parseTimeout(setting(TIMEOUT)),
    price: statedPrice(setting, modelVariable) ?? listPrice(`${provider.id}/${model}`),
  });
}

function parseChoice(value: string, variable: string) {
  const [id = "", ...name] = value.split("/");
  const provider = PROVIDERS.find((known) => known.id === id.toLowerCase());
  if (!provider) {
    const ids = PROVIDERS.map((known) => known.id).join(", ");
    throw wrong(variable, "names no known provider", `Write provider/name, with one of: ${ids}.`);
  }
  const model = name.length === 0 ? provider.service?.defaultModel : name.join("/");
  if (!model || /[\s\p{C}]/u.test(model)) {
    throw wrong(variable, "has no valid model name", `Write ${provider.id}/NAME, with no spaces.`);
  }
  return { provider, model };
}

function choiceByKey(setting: Setting) {
  const provider = PROVIDERS.find(({ service }) => service && setting(service.keyVariable));
  if (provider?.service) return { provider, model: provider.service.defaultModel };
  const stray = [BASE_URL, API_KEY].find(setting);
  if (!stray) return undefined;
  throw wrong(
    MODEL,
    `is not set, though ${stray} is`,
    "Set it to provider/name, as in openai-compatible/qwen3.",
  );
}

function baseUrlOf(provider: Provider, setting: Setting): string {
  const value = setting(BASE_URL) ?? provider.service?.baseUrl;
  const cure = "Set it to the API's address, as in http://localhost:11434/v1 for Ollama.";
  if (!value) throw wrong(BASE_URL, `is not set, and ${provider.id} needs it`, cure);
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw wrong(BASE_URL, "is not an http or https URL", cure);
  if (url.username || url.password || url.search) {
    throw wrong(BASE_URL, "holds a login or a query", `Remove it, and put the key in ${API_KEY}.`);
  }
  return url.origin + url.pathname;
}

function keyOf({ id, service }: Provider, setting: Setting) {
  const keyVariable = setting(API_KEY) || !service ? API_KEY : service.keyVariable;
  const apiKey = setting(keyVariable) ?? "";
  if (service && !apiKey) {
    throw wrong(keyVariable, `is not set, and ${id} needs a key`, `Set it, or ${API_KEY}.`);
  }
  if (/[^!-~]/.test(apiKey)) {
    throw wrong(keyVariable, "holds a space or a character that no key has", "Copy the key again.");
  }
  return { keyVariable, apiKey };
}

function parseTimeout(value: string | undefined): number {
  if (!value) return DEFAULT_TIMEOUT_SECONDS;
  const seconds = Number(value);
  if (DECIMAL.test(value) && seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw wrong(TIMEOUT, `is not a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}`, "Try 180.");
}

/** A price holds for one model only: a free local reviewer's must not lift the dollar caps on a paid one. */
function statedPrice(setting: Setting, modelVariable: string): Price | undefined {
  const own = `${modelVariable}_PRICE`;
  const variable = !setting(own) && setting(modelVariable) === setting(MODEL) ? `${MODEL}_PRICE` : own;
  const value = setting(variable);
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
