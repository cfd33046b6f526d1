import { z } from "zod";
import { changeFromPatch } from "../../adapters/forge/diff/patch-file.ts";
import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import { review as reviewChange } from "../../app/review/review.ts";
import { reviewJson } from "../../app/views/review.ts";
import { scopeIn } from "../../policy/starter-scope.ts";
import { Bytes, checked, policyFrom } from "./arguments.ts";
import type { Review, ReviewOptions } from "./types.ts";

const text = z.string().optional();
// `process.env` is no plain object, so it is copied first.
const Variables = z.preprocess(
  (env) => (env && typeof env === "object" ? { ...env } : env),
  z.record(z.string(), text),
);
const Options = z.strictObject({
  title: text,
  description: text,
  policy: text,
  scope: text,
  env: Variables.default({}),
});

/**
 * Reviews a unified diff. It writes nothing, and asks a model only if `options.env` sets one up.
 * Rejects with a UsageError on bad input. A model's failure is part of the result.
 */
export async function review(diff: string | Uint8Array, options: ReviewOptions = {}): Promise<Review> {
  const { env, scope, ...given } = checked("options", Options, options);
  const policy = policyFrom(given.policy);
  const change = changeFromPatch(checked("diff", Bytes, diff), "diff");
  const { verdict } = await reviewChange(
    { env },
    {
      change: {
        ...change,
        title: given.title ?? change.title,
        description: given.description ?? change.description,
      },
      guidance: { scope: scopeIn(scope), instructions: [], pullTemplate: undefined },
      policy,
      models: modelsFromEnv(env),
    },
  );
  return reviewJson(verdict);
}
