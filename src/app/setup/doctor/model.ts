import { TOO_LONG, TRY_DOCTOR } from "../../../adapters/model/failures.ts";
import { modelFromEnv, modelsFromEnv } from "../../../adapters/model/from-env.ts";
import type { Model } from "../../../adapters/model/port.ts";
import { priceForCaps } from "../../../adapters/model/prices.ts";
import { DEFAULT_POLICY } from "../../../policy/schema.ts";
import { MOST_LOOKUPS } from "../../../review/model/lookups.ts";
import { count } from "../../../text/words.ts";
import type { Host } from "../../host.ts";
import { maskFor } from "../../output.ts";
import type { Notes } from "./checklist.ts";
import { type Trial, trialReview } from "./trial-review.ts";

/** Code, with its line numbers, takes about this many. */
const CHARACTERS_PER_TOKEN = 3;
/** The instructions, the schema, the tools, a description and the answer. */
const TOKENS_BESIDES_CODE = 6_000;
const SMALLEST_PART = 2_000;

const RAISE = "Raise the context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp)";
const TOOLS_CURE =
  "Reviews then see only the diff, and no fix can be made. Use a model and a chat template that take tools: " +
  "llama.cpp needs --jinja, and vLLM --enable-auto-tool-choice.";

/** One tiny review by each model in use. */
export async function checkModels(notes: Notes, host: Host, policy = DEFAULT_POLICY): Promise<void> {
  const models = modelsFromEnv(host.env);
  if (!models) {
    const cure = "Set ANTHROPIC_API_KEY, OPENAI_API_KEY, GOOGLE_GENERATIVE_AI_API_KEY or REEVE_MODEL.";
    return notes.fault("No model is set up here, so only the rules would run.", cure);
  }
  const specialists = Object.values(policy.review.specialists).flatMap(({ enabled, model }) =>
    enabled && model ? [models.named(model)] : [],
  );
  const reviewers = [models.main, ...specialists];
  const inUse = [...reviewers, modelFromEnv(host.env, "REEVE_ISSUE_MODEL") ?? models.main];
  for (const [index, model] of inUse.entries()) {
    if (inUse.findIndex(({ name }) => name === model.name) !== index) continue;
    const trial = await trialReview(model, maskFor(host));
    noteTrial(notes, model, trial);
    // After the trial, which has made a local server load the model.
    await noteContext(notes, model, trial, reviewers.includes(model) ? policy.review.partSize : undefined);
    const { assumed } = priceForCaps(model);
    if (assumed) notes.warning("The dollar caps rest on an assumed price.", assumed);
  }
}

const said = ({ message }: { message: string }) => message.replace(TRY_DOCTOR, "");

function noteTrial(notes: Notes, { name, looksUpAlone }: Model, { review, hasCalled, toolsRefusal }: Trial) {
  const { failure, usage } = review;
  if (failure) return notes.fault(`${name}: ${said(failure)}`);
  if (usage.fallback) return notes.warning(`${name} failed, and ${usage.fallback} answered in its place.`);

  notes.ok(`${name} reviewed a small change${hasCalled && !toolsRefusal ? ", with a round of tools" : ""}.`);
  if (toolsRefusal && TOO_LONG.test(toolsRefusal.message))
    notes.warning(`${name} has no room for tools in its context.`, `${RAISE}.`);
  else if (toolsRefusal) notes.warning(`${name} takes no tools. ${said(toolsRefusal)}`, TOOLS_CURE);
  else if (!hasCalled && !looksUpAlone)
    notes.warning(`${name} called no tool when it was told to, and may take none.`, TOOLS_CURE);
}

/** `partSize` is undefined for a model that reviews nothing. */
async function noteContext(notes: Notes, model: Model, trial: Trial, partSize: number | undefined) {
  const size = await model.contextSize?.();
  if (!size) {
    if (!trial.review.failure) notes.ok(`No context size was found for ${model.name}.`);
    return;
  }
  const found = `${model.name} has a context of ${count(size.tokens, "token")}, says ${size.source}.`;
  const lookedUp = trial.toolsRefusal ? 0 : MOST_LOOKUPS.bytes;
  const room = (size.tokens - TOKENS_BESIDES_CODE) * CHARACTERS_PER_TOKEN - lookedUp;
  if (partSize === undefined || partSize <= room) return notes.ok(found);

  const needed = Math.ceil((size.tokens + (partSize - room) / CHARACTERS_PER_TOKEN) / 1_000) * 1_000;
  const lower = room < SMALLEST_PART ? "" : `, or set \`review.partSize: ${room - (room % 1_000)}\``;
  const risk = `The review of a large change takes up to ${count(needed, "token")}, and may fail.`;
  notes.warning(`${found} ${risk}`, `${RAISE} to ${needed}${lower}.`);
}
