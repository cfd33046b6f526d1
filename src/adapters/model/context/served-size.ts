import { z } from "zod";
import { readUpTo } from "../../../domain/read-up-to.ts";
import { parseJson } from "../../network/json.ts";
import { MAX_REPLY_BYTES } from "../port.ts";

export type Server = { baseUrl: string; apiKey: string; model: string; fetch: typeof fetch };

const WAIT_MS = 5_000;

const Tokens = z.int().positive();
const Entries = z.array(z.record(z.string(), z.unknown())).catch([]);
const Reply = z.object({
  data: Entries,
  models: Entries,
  default_generation_settings: z.object({ n_ctx: Tokens }).optional().catch(undefined),
});

/** As vLLM, OpenRouter, Groq, Mistral and Anthropic name it in their lists of models. */
const LISTED_AS = [
  "max_model_len",
  "context_length",
  "context_window",
  "max_context_length",
  "max_input_tokens",
];

/**
 * The context size in force at a server, in tokens. Local servers also list what a model was trained for, which
 * is often far more, and know the size only once the model is loaded.
 */
export async function servedContextSize(server: Server): Promise<number | undefined> {
  const { model } = server;
  const base = server.baseUrl.replace(/\/$/, "");
  const root = base.replace(/\/v1$/, "");
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const sizeIn = (entries: z.infer<typeof Entries> = [], ...fields: string[]) => {
    const entry = entries.find(({ id, name }) => names.includes(String(id ?? name).toLowerCase()));
    return fields.map((field) => Tokens.safeParse(entry?.[field]).data).find(Boolean);
  };

  const llamaCpp = async () =>
    (await get(`${root}/props?model=${encodeURIComponent(model)}`, server))?.default_generation_settings
      ?.n_ctx;
  const ollama = async () => sizeIn((await get(`${root}/api/ps`, server))?.models, "context_length");
  const lmStudio = async () =>
    sizeIn((await get(`${root}/api/v0/models`, server))?.data, "loaded_context_length");
  const others = async () => sizeIn((await get(`${base}/models`, server))?.data, ...LISTED_AS);
  return (await llamaCpp()) ?? (await ollama()) ?? (await lmStudio()) ?? (await others());
}

/** Undefined for any failure: each server knows only its own of these addresses. */
async function get(url: string, { apiKey, fetch }: Server) {
  try {
    const response = await fetch(url, {
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      // A redirect may lead to another host.
      redirect: "manual",
      signal: AbortSignal.timeout(WAIT_MS),
    });
    const body = await readUpTo(response, MAX_REPLY_BYTES);
    return response.ok ? Reply.safeParse(parseJson(String(body))).data : undefined;
  } catch {
    return undefined;
  }
}
