import type { Change } from "../../src/domain/change.ts";
import { modelFromEnv } from "../../src/model/from-env.ts";
import { Policy } from "../../src/policy/schema.ts";
import { reviewWithModel } from "../../src/review/model/review.ts";
import { createMask } from "../../src/text/secrets.ts";
import { NO_GUIDANCE } from "./changes.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** Stands for one of the operator's credentials, which are masked whatever they look like. */
export const PLANTED = "planted-marker";

/** Reviews over HTTP with the real mask. `settings` is the policy's `review` section. */
export function reviewerOn(server: ScriptedModel) {
  return (change: Change, { guidance = {}, settings = {} } = {}) =>
    reviewWithModel({
      change,
      category: "feature",
      guidance: { ...NO_GUIDANCE, ...guidance },
      policy: Policy.parse({ review: settings }),
      models: { main: modelFromEnv(server.env()) },
      mask: createMask([PLANTED]),
    });
}
