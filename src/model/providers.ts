import type { LanguageModel } from "ai";

type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;
export type SdkCall = Parameters<SdkModel["doGenerate"]>[0];
export type SdkResult = Awaited<ReturnType<SdkModel["doGenerate"]>>;
export type CallOptions = Pick<SdkCall, "maxOutputTokens" | "providerOptions">;
type Metadata = NonNullable<SdkCall["providerOptions"]>;

/** Always passed in full: an SDK fills any gap from `process.env`. */
type Connection = { baseURL: string; apiKey: string; fetch: typeof fetch };

export type Provider = {
  id: string;
  /** Absent for a provider that is only a protocol, and has no service of its own. */
  service?: { keyVariable: string; baseUrl: string; defaultModel: string };
  callOptions?: CallOptions;
  /** The limit on an answer, for a server that asks for it as `max_completion_tokens`. */
  otherLimit?(tokens: number): CallOptions;
  /** For an SDK that reads a reply's metadata back under another name than it gave it. */
  echoed?(metadata: Metadata): Metadata;
  load(model: string, connection: Connection): Promise<SdkModel>;
};

/** In the order in which their keys are looked for. */
export const PROVIDERS: Provider[] = [
  {
    id: "anthropic",
    service: {
      keyVariable: "ANTHROPIC_API_KEY",
      baseUrl: "https://api.anthropic.com/v1",
      defaultModel: "claude-sonnet-5-5",
    },
    // This API demands a limit, and thinking counts against it.
    callOptions: { maxOutputTokens: 32_000 },
    load: async (model, connection) => (await import("@ai-sdk/anthropic")).createAnthropic(connection)(model),
  },
  {
    id: "openai",
    service: { keyVariable: "OPENAI_API_KEY", baseUrl: "https://api.openai.com/v1", defaultModel: "gpt-5.4" },
    // By default the Responses API keeps each exchange, and with it the user's code.
    callOptions: { providerOptions: { openai: { store: false } } },
    load: async (model, connection) => (await import("@ai-sdk/openai")).createOpenAI(connection)(model),
  },
  {
    id: "google",
    service: {
      keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY",
      baseUrl: "https://generativelanguage.googleapis.com/v1beta",
      defaultModel: "gemini-3.5-flash",
    },
    load: async (model, connection) =>
      (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection)(model),
  },
  {
    id: "openai-compatible",
    otherLimit: (tokens) => ({ providerOptions: { endpoint: { max_completion_tokens: tokens } } }),
    // Gemini behind this protocol signs its tool calls too.
    echoed: ({ endpoint = {} }) => ({ google: endpoint }),
    async load(model, connection) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // Without `supportsStructuredOutputs` the SDK drops the answer's schema.
      return createOpenAICompatible({ ...connection, name: "endpoint", supportsStructuredOutputs: true })(
        model,
      );
    },
  },
];
