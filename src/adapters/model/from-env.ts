import { badSetting, type Env, firstSet, secondsIn, setting } from "../../domain/env.ts";
import { UsageError } from "../../domain/errors.ts";
import { NO_USAGE } from "../../domain/review.ts";
import { fetchTo } from "../network/fetch.ts";
import { agentModel } from "./agents/agent-model.ts";
import { apiModel } from "./api/model.ts";
import { type Choice, parseChoice } from "./choice.ts";
import { contextSizeOf } from "./context/size.ts";
import { withFallback } from "./fallback.ts";
import type { Model, Models, Price } from "./port.ts";
import { assumedPrice, listPrice } from "./prices.ts";
import { PROVIDERS } from "./providers.ts";
import { BASE_URL_CURE, baseUrlOf, effortOf, keyIn, PRICES, priceOf, pricesByName } from "./settings.ts";
import { refusingCutPrompts } from "./whole-prompt/guard.ts";

/** A model, where it was named, and the variable whose `_BASE_URL` and `_API_KEY` hold for it, if any do. */
type Setup = Choice & { place: string; owner: string | undefined; price: Price | undefined };

const MAIN = "REEVE_MODEL";
const ISSUE = "REEVE_ISSUE_MODEL";
const FALLBACK = "REEVE_FALLBACK_MODEL";
const POLICY = "the policy";
const TIMEOUT_SECONDS = 900;

/** Undefined when no model is set up. A `variable` that is unset falls back to `REEVE_MODEL`. */
export function modelFromEnv(env: Env, variable = MAIN): Model | undefined {
  const setup = setupIn(env, variable) ?? setupIn(env, MAIN);
  return setup && backedUp(env, setup);
}

/** Undefined when no model is set up. */
export function modelsFromEnv(env: Env): Models | undefined {
  const main = setupIn(env, MAIN);
  if (!main) return undefined;
  const operators = [main, setupIn(env, ISSUE), setupIn(env, FALLBACK)].filter((it) => it !== undefined);

  function named(name: string): Model {
    try {
      const choice = parseChoice(name.trim(), POLICY);
      return backedUp(env, pickedByPolicy(env, choice, operators));
    } catch (error) {
      if (error instanceof UsageError) return refusing(name, error);
      throw error;
    }
  }
  return { main: backedUp(env, main), named };
}

function setupIn(env: Env, variable: string): Setup | undefined {
  const name = setting(env, variable) ?? (variable === MAIN ? providerWithKey(env) : undefined);
  const hasEndpoint = firstSet(env, endpointVariables(variable));
  if (!name && hasEndpoint) {
    const cure = "Set it to provider/name, as in openai-compatible/qwen3.";
    throw badSetting(variable, `is not set, though ${hasEndpoint} is`, cure);
  }
  if (!name) return undefined;

  const choice = parseChoice(name, variable);
  const main = variable === MAIN ? undefined : setupIn(env, MAIN);
  // An address and its key are inherited together or not at all, so that no key goes to another's endpoint.
  const owner = !hasEndpoint && main?.id === choice.id ? MAIN : variable;
  // A price holds for one model only: a free local reviewer's must not lift the dollar caps on a paid one.
  const inherited = owner === MAIN && main?.name === choice.name ? main.price : undefined;
  return { ...choice, place: variable, owner, price: priceOf(env, variable) ?? inherited };
}

const endpointVariables = (owner: string) => [`${owner}_BASE_URL`, `${owner}_API_KEY`];

const providerWithKey = (env: Env) =>
  PROVIDERS.find(({ service }) => service && setting(env, service.keyVariable))?.id;

/** A repository picks a name, and never an address, a key or a program. */
function pickedByPolicy(env: Env, choice: Choice, operators: Setup[]): Setup {
  const same = operators.find(({ name }) => name === choice.name);
  if (same) return same;
  const setup = { ...choice, place: POLICY, price: undefined };
  const kin = operators.find(({ id, place }) => id === choice.id && (place === MAIN || "agent" in choice));
  if (kin) return { ...setup, owner: kin.owner };
  const service = "provider" in choice ? choice.provider.service : undefined;
  if (service && setting(env, service.keyVariable)) return { ...setup, owner: undefined };
  const cure = service ? `Set ${service.keyVariable}` : `Name it in ${MAIN}`;
  throw badSetting(POLICY, `names ${choice.id}, which is not set up`, `${cure}, or change the policy.`);
}

function backedUp(env: Env, setup: Setup): Model {
  const spare = setupIn(env, FALLBACK);
  const isOther = spare && (spare.name !== setup.name || spare.owner !== setup.owner);
  return isOther ? withFallback(open(env, setup), open(env, spare)) : open(env, setup);
}

const open = (env: Env, setup: Setup) => ("provider" in setup ? openApi(env, setup) : openAgent(env, setup));

/** What both kinds of model are given. `listed` is its list price, if it has one. */
function commonSettings(env: Env, { name, place, price: own }: Setup, listed: () => Price | undefined) {
  const stated = own ?? pricesByName(env).get(name);
  const howToSet = place === POLICY ? `${PRICES}=${name}=` : `${place}_PRICE=`;
  return {
    price: stated ?? listed() ?? assumedPrice(name, howToSet),
    isPriceStated: stated !== undefined,
    effort: effortOf(env, place),
    timeoutSeconds: secondsIn(env, "REEVE_MODEL_TIMEOUT", TIMEOUT_SECONDS),
    env,
  };
}

function openAgent(env: Env, setup: Extract<Setup, { agent: unknown }>): Model {
  const { agent, owner } = setup;
  const baseUrl = owner && baseUrlOf(env, owner);
  const model = agentModel({
    ...setup,
    ...commonSettings(env, setup, () => listPrice(`${agent.vendor}/${setup.model}`)),
    baseUrl,
    apiKey: owner && keyIn(env, `${owner}_API_KEY`),
  });
  const isElsewhere = baseUrl ?? setting(env, agent.addressVariable ?? "");
  return isElsewhere ? refusingCutPrompts(model, { addsOwnPrompt: true }) : model;
}

function openApi(env: Env, setup: Extract<Setup, { provider: unknown }>): Model {
  const { name, provider, model, place, owner } = setup;
  const { id, service, cloud } = provider;
  const [baseUrlVariable = "", ownKey = ""] = endpointVariables(owner ?? MAIN);
  const usualKeys = cloud?.keyVariables ?? (service ? [service.keyVariable] : []);
  const keyVariable = firstSet(env, owner ? [ownKey, ...usualKeys] : usualKeys);
  const apiKey = (keyVariable && keyIn(env, keyVariable)) ?? "";
  if (service && !apiKey) {
    throw badSetting(service.keyVariable, `is not set, and ${id} needs a key`, `Set it, or ${ownKey}.`);
  }
  const given = owner && baseUrlOf(env, owner);
  const baseUrl = given ?? service?.baseUrl ?? cloud?.baseUrl(env, model, apiKey !== "");
  if (!baseUrl) throw badSetting(baseUrlVariable, `is not set, and ${id} needs it`, BASE_URL_CURE);
  const common = commonSettings(env, setup, () => listPrice(name, baseUrl));
  const fetch = fetchTo(baseUrl, env, { waitSeconds: common.timeoutSeconds });
  const api = apiModel({
    ...common,
    provider,
    model,
    modelVariable: place,
    baseUrl,
    baseUrlVariable,
    apiKey,
    credentials: keyVariable ?? cloud?.credentials ?? ownKey,
    fetch,
  });
  const isOperators = !!given && given !== service?.baseUrl;
  const contextSize = () => contextSizeOf(id, { baseUrl, apiKey, model, fetch }, isOperators);
  // The providers' own services turn down a prompt that is too long.
  return { ...(isOperators ? refusingCutPrompts(api) : api), contextSize };
}

function refusing(name: string, { place, problem, cure }: UsageError): Model {
  const message = `The model was not asked: ${place} ${problem}. ${cure}`;
  const failure = { kind: "rejected" as const, message, transient: false };
  return {
    name,
    price: { input: 0, output: 0 },
    ask: async () => ({ usage: NO_USAGE, failure, billed: "nothing" }),
  };
}
