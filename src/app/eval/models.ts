import { parseChoice } from "../../adapters/model/choice.ts";
import { modelFromEnv, modelsFromEnv } from "../../adapters/model/from-env.ts";
import type { Model, Models } from "../../adapters/model/port.ts";
import { assumedPrice } from "../../adapters/model/prices.ts";
import { PRICES } from "../../adapters/model/settings.ts";
import { type Env, setting } from "../../domain/env.ts";
import { UsageError } from "../../domain/errors.ts";
import { HOW_TO_ADD_A_MODEL } from "../views/review.ts";
import type { EvalOptions } from "./suite.ts";

const MAIN = "REEVE_MODEL";
const JUDGE = "REEVE_JUDGE_MODEL";

/** The models to compare, and the one judge of them all. */
export function modelsFor(given: Env, { model = [], judge }: EvalOptions) {
  const names = [...new Set(model.map((name) => parseChoice(name.trim(), "--model").name))];
  // A fallback's answers would be scored under the name of the model that failed.
  const kept = Object.entries(given).filter(([name]) => !name.startsWith("REEVE_FALLBACK_MODEL"));
  const env = { ...Object.fromEntries(kept), [MAIN]: setting(given, MAIN) ?? names[0] };
  const [first, ...others] = names.map((name) => named(env, name));
  const compared: [Models, ...Models[]] = [first ?? setUp(env), ...others];
  const isJudgeNamed = (judge ?? setting(env, JUDGE)) !== undefined;
  return { compared, judge: (isJudgeNamed && judgeFor(env, judge)) || compared[0].main };
}

function setUp(env: Env): Models {
  const models = modelsFromEnv(env);
  if (models) return models;
  throw new UsageError({ place: "eval", problem: "there is no model to evaluate", cure: HOW_TO_ADD_A_MODEL });
}

/** The address and key of `REEVE_MODEL` hold for its provider alone, and its price for itself alone. */
function named(env: Env, name: string): Models {
  const [main, wanted] = [parseChoice(setting(env, MAIN) ?? name, MAIN), parseChoice(name, "--model")];
  if (main.name === wanted.name) return setUp(env);
  const dropped = main.id === wanted.id ? ["PRICE"] : ["PRICE", "BASE_URL", "API_KEY"];
  const without = Object.fromEntries(dropped.map((suffix) => [`${MAIN}_${suffix}`, undefined]));
  const models = setUp({ ...env, ...without, [MAIN]: name });
  if (!models.main.price?.assumed) return models;
  return { ...models, main: { ...models.main, price: assumedPrice(name, `${PRICES}=${name}=`) } };
}

function judgeFor(env: Env, judge: string | undefined): Model | undefined {
  try {
    return modelFromEnv({ ...env, [JUDGE]: judge ?? env[JUDGE] }, JUDGE);
  } catch (error) {
    if (judge === undefined || !(error instanceof UsageError) || error.place !== JUDGE) throw error;
    throw new UsageError({ place: "--judge", problem: error.problem, cure: error.cure });
  }
}
