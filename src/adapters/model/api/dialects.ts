import { z } from "zod";
import { type Effort, fromLow, upToHigh } from "../effort.ts";
import type { CallOptions, ProviderOptions } from "./sdk.ts";

/** `effort` is undefined where the operator has set none. `limit` is on the answer, thinking included. */
type Thinking = { effort: Effort | undefined; limit: number | undefined };

/** How requests must be written for one family of models at one API. */
export type Dialect = {
  /** When the answer's schema is enforced. It stands in the system text in any case. */
  schema: "always" | "without tools" | "never";
  /** `tool_choice` stays `auto` in the last step too. */
  keepsToolChoice?: boolean;
  /** For an API that caches only up to such a mark, and only once its reply has begun. */
  cacheMark?: ProviderOptions;
  /** The API holds tools to their schemas unless told not to, and then demands every optional argument. */
  isStrictByDefault?: boolean;
  /** Sent with every call. */
  options?: CallOptions;
  thinking(wanted: Thinking): CallOptions;
  /** For an SDK that reads a reply's metadata back under another name than it gave it. */
  echoed?(metadata: ProviderOptions): ProviderOptions;
  /** For an SDK that would not give a reply's reasoning back as it came. */
  reasoningIn?(body: unknown): ProviderOptions;
};

/** The longest answer that Reeve asks for. */
const LONGEST = 32_000;
const THINKING_TOKENS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_000 };

/** For models that take a number of tokens instead of a level. Half of the limit is left for the answer. */
function thinkingTokens(effort: Effort, limit = LONGEST): number {
  return Math.min(THINKING_TOKENS[upToHigh(effort)], Math.floor(limit / 2));
}

/** Claude decides for itself how long to think from version 4.6 on. */
const isAdaptive = (model: string) =>
  /claude-(?![23]|v2|instant|[a-z]+-4(-[0-5])?(?!-[6-9](?!\d))(?!\d))/.test(model);

function claudeThinking(model: string, { effort, limit = LONGEST }: Thinking) {
  if (isAdaptive(model)) {
    // A summary costs nothing more, and keeps the stream from falling silent.
    const thinking = effort === "none" ? { type: "disabled" } : { type: "adaptive", display: "summarized" };
    return { thinking, effort: effort && fromLow(effort), maxOutputTokens: limit };
  }
  const budgetTokens = effort ? thinkingTokens(effort, limit) : 0;
  if (budgetTokens < THINKING_TOKENS.minimal) return { maxOutputTokens: limit };
  // The SDKs add the budget to the limit.
  return { thinking: { type: "enabled", budgetTokens }, maxOutputTokens: limit - budgetTokens };
}

export const claude = (model: string, anthropic: ProviderOptions[string] = {}): Dialect => ({
  schema: "always",
  // Another choice would void the cached messages.
  keepsToolChoice: true,
  cacheMark: { anthropic: { cacheControl: { type: "ephemeral" } } },
  // This API demands a limit. With `toolStreaming`, it would stop checking that arguments are JSON.
  options: {
    maxOutputTokens: LONGEST,
    providerOptions: { anthropic: { ...anthropic, toolStreaming: false } },
  },
  thinking(wanted) {
    const { maxOutputTokens, ...anthropic } = claudeThinking(model, wanted);
    return { maxOutputTokens, providerOptions: { anthropic } };
  },
});

/** `forceReasoning` is for a name that does not tell the SDK what kind of model it is. */
export const responses = (forceReasoning?: true): Dialect => ({
  schema: "always",
  isStrictByDefault: true,
  // By default this API keeps each exchange, and with it the user's code.
  options: { providerOptions: { openai: { store: false } } },
  // Left alone, recent models do not reason at all.
  thinking: ({ effort = "medium" }) => ({
    providerOptions: { openai: { reasoningEffort: effort, forceReasoning } },
  }),
});

export function gemini(model: string): Dialect {
  const isOlder = /gemini-[12]\b/.test(model);
  const depthOf = (effort: Effort, limit: number | undefined) =>
    isOlder
      ? { thinkingBudget: thinkingTokens(effort, limit) }
      : { thinkingLevel: effort === "none" ? "minimal" : upToHigh(effort) };
  return {
    schema: isOlder ? "without tools" : "always",
    thinking: ({ effort, limit }) => ({
      providerOptions: {
        // Without its thoughts, the stream is silent until the answer begins.
        google: {
          thinkingConfig: { includeThoughts: effort !== "none", ...(effort && depthOf(effort, limit)) },
        },
      },
    }),
  };
}

/** Each server has its own of these fields. Some demand theirs back, and some refuse the others'. */
const given = z
  .json()
  .optional()
  .transform((value) => value ?? undefined);
const Reasoning = z.object({
  reasoning: given,
  reasoning_content: given,
  reasoning_details: given,
  thinking_blocks: given,
});
const Completion = z.object({ choices: z.array(z.object({ message: Reasoning })) });

export const chatCompletions: Dialect = {
  // llama.cpp, Ollama and vLLM would force the schema, and no tool could be called.
  schema: "without tools",
  thinking: ({ effort }) => ({ providerOptions: { endpoint: { reasoningEffort: effort } } }),
  // Gemini behind this protocol signs its tool calls too.
  echoed: ({ endpoint = {} }) => ({ google: endpoint }),
  reasoningIn: (body) => ({ openaiCompatible: Completion.safeParse(body).data?.choices[0]?.message ?? {} }),
};

/** Bedrock's one API for all its models. */
export function converse(model: string): Dialect {
  const isClaude = model.includes("claude");
  return {
    // Given one, the SDK may pick JSON out of prose, where it can be a quotation.
    schema: "never",
    // This API has no `none`, for which the SDK would drop the tools' results.
    keepsToolChoice: true,
    cacheMark: isClaude ? { bedrock: { cachePoint: { type: "default" } } } : undefined,
    options: isClaude ? { maxOutputTokens: LONGEST } : {},
    thinking(wanted) {
      const { effort } = wanted;
      if (isClaude) {
        const { thinking, effort: maxReasoningEffort, maxOutputTokens } = claudeThinking(model, wanted);
        const reasoningConfig = { ...thinking, maxReasoningEffort };
        return { maxOutputTokens, providerOptions: { bedrock: { reasoningConfig } } };
      }
      if (!effort || effort === "none") return {};
      const reasoningConfig = { type: "enabled", maxReasoningEffort: fromLow(effort) };
      return { providerOptions: { bedrock: { reasoningConfig } } };
    },
  };
}
