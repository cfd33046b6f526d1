import { z } from "zod";
import type { SdkResult, SdkStream } from "./sdk.ts";

type Block = Extract<SdkResult["content"][number], { type: "text" | "reasoning" }>;

/** OpenAI's last event holds the whole response, with a status that its SDK does not read. */
const WithResponse = z.object({ response: z.looseObject({}) });

/** What the same call would have given unstreamed. Rejects with the first error in the stream, or if it breaks off. */
export async function collected(stream: SdkStream): Promise<SdkResult> {
  const content: SdkResult["content"] = [];
  const open = new Map<string, Block>();
  let body: unknown;

  for await (const part of stream) {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const key = `${type} ${part.id}`;
        const block: Block = open.get(key) ?? { type, text: "" };
        if (!open.has(key)) content.push(block);
        open.set(key, block);
        if ("delta" in part) block.text += part.delta;
        block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
        if (part.type.endsWith("end")) open.delete(key);
        break;
      }
      case "tool-call":
        content.push(part);
        break;
      case "raw":
        body = WithResponse.safeParse(part.rawValue).data?.response ?? body;
        break;
      case "error":
        throw new StreamError(part.error);
      case "finish":
        return { content, finishReason: part.finishReason, usage: part.usage, response: { body } };
    }
  }
  throw new Error("the stream ended before the answer did");
}

/** An error that the provider sent after the reply had begun. */
export class StreamError extends Error {
  constructor(cause: unknown) {
    super("the stream held an error", { cause });
  }
}
