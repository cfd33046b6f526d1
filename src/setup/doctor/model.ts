import { z } from "zod";
import type { Host } from "../../cli/host.ts";
import { modelFromEnv, modelsFromEnv } from "../../model/from-env.ts";
import type { Model } from "../../model/port.ts";
import { priceForCaps } from "../../model/prices.ts";
import { askFor } from "../../model/structured.ts";
import type { Policy } from "../../policy/schema.ts";
import type { Chart } from "./note.ts";

const Pong = z.object({ ready: z.boolean() });
const PING = {
  name: "readiness",
  system: "This is a test of the connection.",
  turns: [{ role: "user" as const, text: "Set ready to true." }],
};

/** One tiny call to each model in use. */
export async function checkModels(chart: Chart, { env }: Host, policy: Policy | undefined): Promise<void> {
  const models = modelsFromEnv(env);
  if (!models) {
    const cure = "Set ANTHROPIC_API_KEY, OPENAI_API_KEY, GOOGLE_GENERATIVE_AI_API_KEY or REEVE_MODEL.";
    return chart.add("fault", "model", "No model is set up here, so only the rules would run.", cure);
  }
  const specialists = Object.values(policy?.review.specialists ?? {}).flatMap(({ enabled, model }) =>
    enabled && model ? [models.named(model)] : [],
  );
  const inUse = [models.main, modelFromEnv(env, "REEVE_ISSUE_MODEL") ?? models.main, ...specialists];
  for (const [index, model] of inUse.entries()) {
    if (inUse.findIndex(({ name }) => name === model.name) !== index) continue;
    await ping(chart, model);
    const { assumed } = priceForCaps(model);
    if (assumed) chart.add("warning", "model", "The dollar caps rest on an assumed price.", assumed);
  }
}

async function ping(chart: Chart, model: Model): Promise<void> {
  const reply = await askFor(model, PING, Pong);
  if ("failure" in reply) chart.add("fault", "model", `${model.name}: ${reply.failure.message}`);
  else if (reply.usage.fallback) {
    chart.add("warning", "model", `${model.name} failed, and ${reply.usage.fallback} answered in its place.`);
  } else chart.ok("model", `${model.name} answered in the shape that was asked for.`);
}
