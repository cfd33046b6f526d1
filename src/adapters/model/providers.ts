import type { Env } from "../../domain/env.ts";
import { chatCompletions, claude, type Dialect, gemini, responses } from "./api/dialects.ts";
import type { SdkModel } from "./api/sdk.ts";

/** Always passed in full: an SDK fills any gap from `process.env`. An empty key is no key. */
type Connection = { baseURL: string; apiKey: string; fetch: typeof fetch };

/** With neither `service` nor `cloud`, it is only a protocol. */
export type Provider = {
  id: string;
  /** A maker's own API, which its key alone selects. */
  service?: { keyVariable: string; baseUrl: string; defaultModel: string };
  cloud?: {
    /** With none of these set, the cloud's own library finds the credentials. */
    keyVariables: string[];
    /** Where those are expected, to finish "Check ...". */
    credentials: string;
    /** Throws a `UsageError` that names the variable which is missing. */
    baseUrl(env: Env, model: string, hasKey: boolean): string;
  };
  dialect(model: string): Dialect;
  /** `host.fetch` is for requests that are not the model's, such as signing in. */
  load(
    model: string,
    connection: Connection,
    host: { env: Env; fetch: typeof fetch; timeoutSeconds: number },
  ): Promise<SdkModel>;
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
    dialect: claude,
    load: async (model, connection) => (await import("@ai-sdk/anthropic")).createAnthropic(connection)(model),
  },
  {
    id: "openai",
    service: { keyVariable: "OPENAI_API_KEY", baseUrl: "https://api.openai.com/v1", defaultModel: "gpt-5.4" },
    dialect: () => responses(),
    load: async (model, connection) => (await import("@ai-sdk/openai")).createOpenAI(connection)(model),
  },
  {
    id: "google",
    service: {
      keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY",
      baseUrl: "https://generativelanguage.googleapis.com/v1beta",
      defaultModel: "gemini-3.5-flash",
    },
    dialect: gemini,
    load: async (model, connection) =>
      (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection)(model),
  },
  {
    id: "openai-compatible",
    dialect: () => chatCompletions,
    async load(model, connection) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // Without `supportsStructuredOutputs` the SDK drops the answer's schema.
      return createOpenAICompatible({ ...connection, name: "endpoint", supportsStructuredOutputs: true })(
        model,
      );
    },
  },
];
