import type { OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";

/** The AI SDK's provider interface, which Reeve calls directly. Every provider's models have it. */
export type SdkModel = ReturnType<OpenAICompatibleProvider["chatModel"]>;
export type SdkCall = Parameters<SdkModel["doGenerate"]>[0];
export type SdkResult = Pick<
  Awaited<ReturnType<SdkModel["doGenerate"]>>,
  "content" | "finishReason" | "usage" | "response"
>;
export type SdkStream = Awaited<ReturnType<SdkModel["doStream"]>>["stream"];
export type ProviderOptions = NonNullable<SdkCall["providerOptions"]>;
export type CallOptions = Pick<SdkCall, "maxOutputTokens" | "providerOptions">;
