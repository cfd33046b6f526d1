import type { LanguageModel } from "ai";

/** The AI SDK's provider interface, which Reeve calls directly. */
export type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;
export type SdkCall = Parameters<SdkModel["doGenerate"]>[0];
export type SdkResult = Pick<
  Awaited<ReturnType<SdkModel["doGenerate"]>>,
  "content" | "finishReason" | "usage" | "response"
>;
export type SdkStream = Awaited<ReturnType<SdkModel["doStream"]>>["stream"];
export type ProviderOptions = NonNullable<SdkCall["providerOptions"]>;
export type CallOptions = Pick<SdkCall, "maxOutputTokens" | "providerOptions">;
